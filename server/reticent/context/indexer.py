"""Keeps the index true to the disk and to the open documents, on a thread of its own."""

import logging
import os
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

from reticent.context.exclusions import Exclusions
from reticent.context.files import SourceFile, WorkspaceFiles
from reticent.context.index import WorkspaceIndex
from reticent.text.uri import key_of, path_of

log = logging.getLogger(__name__)

_Changes = Iterator[tuple[str, SourceFile | None]]


class Indexer:
    """Its methods return at once. A change of folders or exclusions takes a new indexer."""

    def __init__(self, exclusions: Exclusions, on_built: Callable[[], None] = lambda: None) -> None:
        self.index = WorkspaceIndex()
        self._exclusions = exclusions
        self._on_built = on_built
        self._files = WorkspaceFiles(exclusions)
        self._open: dict[str, tuple[str, str, str]] = {}
        self._stopping = threading.Event()
        self._thread = ThreadPoolExecutor(1, "indexer")

    def build(self) -> Future[None]:
        self.index.is_building = True
        return self._submit(self._build)

    def document_changed(self, uri: str, language: str, text: str) -> None:
        """An open document counts in place of its file."""

        def update() -> None:
            self._open[key_of(uri)] = (uri, language, text)
            self.index.update([(key_of(uri), self._files.opened(uri, language, text))])

        self._submit(update)

    def document_closed(self, uri: str) -> None:
        def update() -> None:
            self._open.pop(key_of(uri), None)
            on_disk = self._files.under(path_of(uri)) if uri.startswith("file:") else iter([])
            self.index.update([(key_of(uri), next((file for _, file in on_disk), None))])

        self._submit(update)

    def files_changed(self, paths: Collection[Path]) -> Future[None]:
        """Files or whole folders were created, changed or deleted."""
        if any(path.name == ".gitignore" and self._exclusions.folder_of(path) for path in paths):
            return self.build()
        return self._submit(lambda: self.index.update(self._reread(paths)))

    def close(self) -> None:
        self._stopping.set()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _build(self) -> None:
        self._files = WorkspaceFiles(self._exclusions)
        try:
            self.index.update((key, self._files.opened(*each)) for key, each in self._open.items())
            self.index.update(self._reread(self._exclusions.folders))
            log.info("Indexed %d files.", len(self.index.files))
        finally:
            self.index.is_building = False
            self._on_built()

    def _reread(self, tops: Collection[Path]) -> _Changes:
        names = {str(top) for top in tops}
        inside = tuple(name + os.sep for name in names)
        missing = {key for key in self.index.files if key in names or key.startswith(inside)}
        found = (each for top in tops for each in self._files.under(top))
        for path, file in takewhile(lambda _: not self._stopping.is_set(), found):
            missing.discard(str(path))
            if str(path) not in self._open:
                yield str(path), file
        yield from ((key, None) for key in missing - self._open.keys())

    def _submit(self, work: Callable[[], None]) -> Future[None]:
        def logged() -> None:
            try:
                work()
            except Exception as error:
                # Only the kind of error is logged: its message may hold a path.
                log.error("Indexing failed with %s.", type(error).__name__)

        return self._thread.submit(logged)
