"""The extension's installer, on tiny wheels from a folder."""

import hashlib
import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "extension" / "install.py"


def wheel(folder, name, files):
    path = folder / f"{name}-1-py3-none-any.whl"
    info = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for file, text in (files | {f"{name}-1.dist-info/{k}": v for k, v in info.items()}).items():
            archive.writestr(file, text)
    return path


class Bundle:
    def __init__(self, folder, environment):
        self.folder, self.environment = folder, environment
        self.requirements = folder / "requirements.txt"
        self.package = wheel(folder, "reticent", {"reticent.py": "import dependency"})
        dependency = wheel(folder, "dependency", {"dependency.py": f"# {folder}"})
        digest = hashlib.sha256(dependency.read_bytes()).hexdigest()
        self.requirements.write_text(f"dependency==1 --hash=sha256:{digest}\n")

    def start(self, **variables):
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.folder.as_uri()}
        own = {k: v for k, v in os.environ.items() if not k.upper().endswith("_PROXY")}
        return subprocess.Popen(
            [sys.executable, "-I", INSTALLER, self.environment, self.requirements, self.package],
            env=own | offline | {"PIP_CONFIG_FILE": os.devnull, "PIP_RETRIES": "1"} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def succeeds(self):
        python, steps = self.start().communicate()
        subprocess.run([python.strip(), "-I", "-c", "import reticent"], check=True)
        return steps

    def advice(self, **variables):
        process = self.start(**variables)
        _, steps = process.communicate()
        assert process.returncode == 1
        return steps.splitlines()[-1]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Shared, because creating one is most of a test's time. Each bundle is an upgrade of it."""
    return tmp_path_factory.mktemp("storage") / "my énv"


@pytest.fixture
def bundle(tmp_path, environment):
    return Bundle(tmp_path, environment)


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def test_of_two_windows_at_once_one_installs_and_both_get_the_python(bundle):
    results = [process.communicate() for process in [bundle.start(), bundle.start()]]
    assert results[0][0] == results[1][0] != ""
    assert sorted(bool(steps) for _, steps in results) == [False, True]
    assert bundle.succeeds() == ""


def test_half_a_package_from_an_install_that_was_cut_off_is_repaired(bundle):
    bundle.succeeds()
    next(bundle.environment.rglob("dependency.py")).unlink()
    (bundle.environment / "reticent-installed").write_text("")
    bundle.succeeds()


def test_no_network_and_a_dead_proxy_are_told_apart(bundle, closed_port):
    bundle.requirements.write_text(f"absent==1 --hash=sha256:{'0' * 64}\n")
    online = {"PIP_NO_INDEX": "0", "PIP_INDEX_URL": closed_port}
    assert "Connect to the network" in bundle.advice(**online)
    assert "through the proxy" in bundle.advice(**online, http_proxy=closed_port)


def test_a_download_that_is_not_the_pinned_file_is_refused(bundle):
    wheel(bundle.folder, "other", {"other.py": ""})
    bundle.requirements.write_text(f"other==1 --hash=sha256:{'0' * 64}\n")
    assert "not the file that was pinned" in bundle.advice()


def test_a_missing_wheel_is_named_and_a_retry_works(bundle):
    pins = bundle.requirements.read_text()
    bundle.requirements.write_text("absent==1\n")
    assert "no wheel for this Python" in bundle.advice()
    bundle.requirements.write_text(pins)
    bundle.succeeds()


def test_a_python_without_venv_is_named(tmp_path):
    """Debian's Python has the module, and prints this without the python3-venv package."""
    debian = "The virtual environment was not created successfully because ensurepip is not"
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\necho '{debian}'\nexit 1\n")
    python.chmod(0o755)
    bundle = Bundle(tmp_path, tmp_path / "environment")
    run = f"import runpy, sys; sys.executable = {str(python)!r}; del sys.argv[0]; "
    run += "runpy.run_path(sys.argv[0], run_name='__main__')"
    arguments = [INSTALLER, bundle.environment, bundle.requirements, bundle.package]
    done = subprocess.run([sys.executable, "-c", run, *arguments], capture_output=True, text=True)
    assert "apt install python3-venv" in done.stderr.splitlines()[-1]
