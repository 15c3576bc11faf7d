"""The file that a document's URI stands for."""

from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname


@lru_cache(maxsize=1024)
def path_of(uri: str) -> Path:
    """Diff views, notebook cells and the like name their file too, under another scheme."""
    parts = urlsplit(uri)
    share = f"//{parts.netloc}" if parts.scheme == "file" and parts.netloc else ""
    return Path(url2pathname(share + parts.path))


def key_of(uri: str) -> str:
    """One name for a document, however its URI is spelled."""
    return str(path_of(uri)) if uri.startswith("file:") else uri
