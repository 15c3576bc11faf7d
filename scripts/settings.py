"""Writes the settings in `package.json` and the table in `docs/settings.md` from their classes."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from reticent.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = ROOT / "package.json"
PAGE = ROOT / "docs" / "settings.md"

# The extension's own setting. The server never sees it.
PYTHON = {
    "type": "string",
    "default": "",
    "description": "The Python 3.11 or newer to use. If Reticent is installed in it, it is used as "
    "it is. Empty looks on the PATH.",
}

# Who may set a setting, by the start of its name. The rest are the user's, on every machine.
SCOPES = {
    "python": "machine",
    "backend.": "machine",
    "completion.": "window",
    "exclude": "resource",
    "languages": "resource",
}


def properties() -> Iterator[tuple[str, dict[str, Any]]]:
    """Each setting's dotted name and JSON schema."""
    classes = msgspec.json.schema(Settings)["$defs"]
    for name, schema in classes["Settings"]["properties"].items():
        if "$ref" in schema:
            fields = classes[schema["$ref"].rpartition("/")[2]]["properties"]
            yield from ((f"{name}.{field}", schema) for field, schema in fields.items())
        else:
            yield name, {"default": msgspec.to_builtins(getattr(Settings(), name)), **schema}
    yield "python", PYTHON


def manifest() -> str:
    package = json.loads(MANIFEST.read_bytes())
    package["contributes"]["configuration"] = {
        "title": "Reticent",
        "properties": {
            f"reticent.{name}": _contribution(name, schema, order)
            for order, (name, schema) in enumerate(properties())
        },
    }
    return json.dumps(package, indent=2, ensure_ascii=False) + "\n"


def page() -> str:
    rows = "".join(_row(name, schema) for name, schema in properties())
    table = re.compile(r"(?m)(^\| Setting \| Default .*\n.*\n)(\|.*\n)*")
    return table.sub(lambda found: found[1] + rows, PAGE.read_text("utf-8"))


def _contribution(name: str, schema: dict[str, Any], order: int) -> dict[str, Any]:
    scope = next((scope for start, scope in SCOPES.items() if name.startswith(start)), None)
    contribution = {"type": "string", **schema, "scope": scope or "application", "order": order}
    contribution["markdownDescription"] = contribution.pop("description")
    return contribution


def _row(name: str, schema: dict[str, Any]) -> str:
    choices = ", ".join(f"`{choice}`" for choice in schema.get("enum", ()) if choice)
    meaning = schema["description"] + (f" One of {choices}." if choices else "")
    return f"| `{name}` | `{json.dumps(schema['default'])}` | {meaning} |\n"


if __name__ == "__main__":
    MANIFEST.write_text(manifest(), "utf-8", newline="\n")
    PAGE.write_text(page(), "utf-8", newline="\n")
