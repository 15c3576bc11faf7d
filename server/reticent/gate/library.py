"""Finds each source's active gate: the user's own, or else one that ships with Reticent."""

import hashlib
import re
from pathlib import Path

from reticent.errors import ReticentError
from reticent.gate.cascade import Gate
from reticent.gate.file import GateFile, read_gate, write_gate
from reticent.home import OWNER_ONLY, Home
from reticent.settings import GateSettings

WORKSPACE = "workspace"
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package, and a checkout has it at the top.
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"


def shipped_path(source: str) -> Path:
    return SHIPPED / ("workspace.json" if source == WORKSPACE else "language-model.json")


def own_path(home: Home, source: str) -> Path:
    # A source comes from a setting or from someone's export, so it can't be trusted as a name.
    readable = re.sub(r"[^a-z0-9]+", "-", source.lower())[:40]
    return home.gates / f"{readable}-{hashlib.sha256(source.encode()).hexdigest()[:8]}.json"


def activate(gate: GateFile, home: Home, source: str) -> None:
    home.create()
    home.gates.mkdir(OWNER_ONLY, exist_ok=True)
    write_gate(gate, own_path(home, source))


class Gates:
    def __init__(self, home: Home, promises: GateSettings) -> None:
        self._home = home
        self._promises = promises
        self._own_paths: dict[str, Path] = {}
        self._loaded: dict[str, tuple[object, Gate | str]] = {}

    def for_source(self, source: str) -> Gate:
        """The active gate. Its file is read again only when it has changed.

        Raises:
            ReticentError: if that file is missing or can't be used.
        """
        if source not in self._own_paths:
            self._own_paths[source] = own_path(self._home, source)
        path = self._own_paths[source]
        if (stamp := _stamp(path)) is None:
            path = shipped_path(source)
            stamp = _stamp(path)
        if source not in self._loaded or self._loaded[source][0] != stamp:
            self._loaded[source] = stamp, self._load(path, source)
        gate = self._loaded[source][1]
        if isinstance(gate, str):
            raise ReticentError(gate)
        return gate

    def _load(self, path: Path, source: str) -> Gate | str:
        """The gate, or what is wrong with it."""
        try:
            return Gate(read_gate(path), source, self._promises)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            remedy = (
                "Reinstall Reticent."
                if path.parent == SHIPPED
                else "Run `reticent train`, or delete it from the gates folder."
            )
            return f"The gate {path.name} can't be used: {cause}. {remedy}"


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
