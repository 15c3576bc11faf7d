"""The clients that `model_speed` compares. Each has a llama.cpp server of its own."""

import asyncio
import os
import sys
import time
from pathlib import Path

import httpx
import psutil
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from reticent.generate.model_process import ModelProcess
from reticent.generate.served import LINE_TOKENS
from reticent.generate.window import MAX_PREFIX_CHARS, MIN_PREFIX_CHARS
from reticent.text.languages import language_id_of

KEY = "benchmark"
PLAIN_PREFIX_CHARS = (MIN_PREFIX_CHARS + MAX_PREFIX_CHARS) // 2


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


class PlainClient:
    """One greedy request a pause, with the prompt cache on, stopped at the line's end.

    It sends the whole lines within a fixed distance of the cursor's, as most assistants do. If
    `anchored`, it keeps the start that it first chose, which is the best case for the cache.
    """

    def __init__(self, anchored: bool) -> None:
        self._anchored = anchored
        self._start: int | None = None
        self._own_seconds = 0.0

    async def open(self, model: Path, threads: int, file: Path, before: str, after: str) -> None:
        others = set(psutil.Process().children())
        self._server = await ModelProcess.start(model, KEY, threads)
        [self._process] = set(psutil.Process().children()) - others
        self._http = httpx.AsyncClient(
            base_url=await self._server.address(),
            headers={"Authorization": f"Bearer {KEY}"},
            timeout=None,
            trust_env=False,
        )
        self._before = before

    def type(self, key: str) -> None:
        self._before += key

    async def suggest(self) -> str:
        started = time.process_time()
        if self._start is None or not self._anchored:
            earliest = self._before.rfind("\n") - PLAIN_PREFIX_CHARS
            self._start = self._before.find("\n", earliest) + 1 if earliest > 0 else 0
        request = {
            "prompt": self._before[self._start :],
            "n_predict": LINE_TOKENS,
            "stop": ["\n"],
            "temperature": 0,
            "cache_prompt": True,
        }
        reply = (await self._http.post("/completion", json=request)).raise_for_status().json()
        self._own_seconds += time.process_time() - started
        return reply["content"]

    def cpu_seconds(self) -> float:
        return cpu_seconds(self._process) + self._own_seconds

    async def close(self) -> None:
        await self._http.aclose()
        await self._server.stop()


class ReticentClient:
    """`reticent serve` over LSP, with the gate off and one line a suggestion."""

    def __init__(self, workspace: Path, home: Path) -> None:
        self._workspace = workspace
        self._home = home
        self._lsp = LanguageClient("benchmark", "1")
        self._version = 0

    async def open(self, model: Path, threads: int, file: Path, before: str, after: str) -> None:
        others = set(psutil.Process().children())
        environment = os.environ | {"RETICENT_HOME": str(self._home)}
        await self._lsp.start_io(sys.executable, "-m", "reticent", "serve", env=environment)
        [self._process] = set(psutil.Process().children()) - others
        settings = {
            "backend": {
                "kind": "embedded",
                "model": str(model),
                "threads": threads,
                "timeout": 600,
            },
            "gate": {"mode": "off"},
            "completion": {"blocks": False},
        }
        await self._lsp.initialize_async(
            types.InitializeParams(
                types.ClientCapabilities(),
                workspace_folders=[types.WorkspaceFolder(self._workspace.as_uri(), "workspace")],
                initialization_options=settings,
            )
        )
        self._lsp.initialized(types.InitializedParams())
        # A request elsewhere starts the load, which the plain clients aren't timed for either.
        self._open("untitled:scratch", "python", "x", "")
        await self.suggest()
        self._open(file.as_uri(), language_id_of(file) or "", before, after)
        used = -1.0
        while self.cpu_seconds() > used or not self._process.children():
            used = self.cpu_seconds()
            await asyncio.sleep(1)

    def _open(self, uri: str, language: str, before: str, after: str) -> None:
        self._uri, self._before = uri, before
        document = types.TextDocumentItem(uri, language, self._version, before + after)
        self._lsp.text_document_did_open(types.DidOpenTextDocumentParams(document))

    @property
    def _cursor(self) -> types.Position:
        line = self._before.rpartition("\n")[2]
        return types.Position(self._before.count("\n"), len(line.encode("utf-16-le")) // 2)

    def type(self, key: str) -> None:
        self._version += 1
        change = types.TextDocumentContentChangePartial(
            types.Range(self._cursor, self._cursor), key
        )
        document = types.VersionedTextDocumentIdentifier(self._version, self._uri)
        self._lsp.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        self._before += key

    async def suggest(self) -> str:
        reply = await self._lsp.text_document_inline_completion_async(
            types.InlineCompletionParams(
                context=types.InlineCompletionContext(types.InlineCompletionTriggerKind.Automatic),
                text_document=types.TextDocumentIdentifier(self._uri),
                position=self._cursor,
            )
        )
        return reply.items[0].insert_text if reply.items else ""

    def cpu_seconds(self) -> float:
        return cpu_seconds(self._process)

    async def close(self) -> None:
        await self._lsp.shutdown_async(None)
        self._lsp.exit(None)
        await self._lsp.stop()
