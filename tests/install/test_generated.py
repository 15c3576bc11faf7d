"""When one of these fails, run `npm run generate`."""

import json
import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts import pins, settings

PYPROJECT = tomllib.loads((pins.ROOT / "pyproject.toml").read_text())
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
]


def entries(file):
    return file.read_text().replace("\\\n", "").splitlines()


def pinned(file):
    found = (Requirement(entry.partition("--hash")[0].strip()) for entry in entries(file))
    return {(pin.name, next(iter(pin.specifier)).version) for pin in found}


def test_the_manifest_and_the_docs_have_the_settings_of_the_classes():
    assert settings.MANIFEST.read_text("utf-8") == settings.manifest()
    assert settings.PAGE.read_text("utf-8") == settings.page()


def test_the_extension_has_the_version_of_its_wheel():
    assert json.loads(settings.MANIFEST.read_bytes())["version"] == PYPROJECT["project"]["version"]


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        (pins.RUNTIME, PYPROJECT["project"]["dependencies"]),
        (pins.DEV, PYPROJECT["dependency-groups"]["dev"]),
    ],
)
def test_every_dependency_is_pinned_within_its_range(file, wanted):
    available = pinned(file)
    for requirement in map(Requirement, wanted):
        versions = [v for name, v in available if name == canonicalize_name(requirement.name)]
        assert versions, requirement
        assert all(version in requirement.specifier for version in versions), requirement


def test_users_get_by_hash_what_the_tests_run_with():
    assert all("--hash=sha256:" in entry for entry in entries(pins.RUNTIME))
    assert pinned(pins.RUNTIME) <= pinned(pins.DEV)


@pytest.mark.large
@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_the_pins_resolve_to_wheels(python, platform, tmp_path):
    command = "-m uv pip install --dry-run --only-binary=:all: --require-hashes"
    target = ["--python-version", python, "--python-platform", platform, "--target", tmp_path]
    subprocess.run(
        [sys.executable, *command.split(), *target, "-r", pins.RUNTIME],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        check=True,
    )
