"""Gets a draft for a pause: from the cache, from the model, or from the workspace meanwhile."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from reticent.context.exclusions import Exclusions
from reticent.generate.draft import Draft, GivesUp, write_draft
from reticent.generate.draft_cache import DraftCache, typed_since
from reticent.generate.generator import BackendError, Generator, Prompt, Token
from reticent.settings import CompletionSettings
from reticent.text.pause import Pause
from reticent.text.uri import path_of
from reticent.tidy.block import wants_block


class Drafter:
    def __init__(
        self,
        workspace: Generator,
        model: Generator | None,
        exclusions: Exclusions,
        settings: CompletionSettings,
    ) -> None:
        self.model = model
        self.chosen_source = (model or workspace).source
        self.problem: str | None = None
        self.loading: str | None = None
        """What the model was waiting for when it was last wanted."""
        self._workspace = workspace
        self._exclusions = exclusions
        self._blocks = settings.blocks
        self._cache = DraftCache()
        self._prefetch: tuple[Prompt, asyncio.Task[None]] | None = None

    @property
    def source(self) -> str:
        """Who would write a draft now. The workspace serves while a model loads."""
        return (self._ready_model or self._workspace).source

    def needs_model(self, pause: Pause) -> bool:
        return bool(self._ready_model) and not self._cache.find(self._prompt(pause))

    async def draft(self, pause: Pause, source: str, gives_up: GivesUp | None) -> Draft:
        if self.model is None or source == self._workspace.source:
            # It ends by itself, and all at once, so there is nothing to gain by stopping it.
            tokens = tuple([token async for token in self._workspace.generate(Prompt(pause))])
            return Draft(Prompt(pause), tokens, model_calls=1, model_tokens=len(tokens))
        prompt = self._prompt(pause)
        if not self._cache.find(prompt):
            await self._settle_prefetch(prompt)
        return self._cache.find(prompt) or await self._ask(self.model, prompt, gives_up)

    def prefetch(self, pause: Pause) -> None:
        """Have the next line ready for when the user presses Enter after an accept."""
        model = self._ready_model
        if model is None or pause.line_after.strip() or self._prompt(pause).block:
            return
        below = replace(pause, prefix=pause.prefix + "\n", position=pause.position.after("\n"))
        prompt = self._prompt(below)

        async def fetch() -> None:
            with suppress(BackendError):
                await self._ask(model, prompt, None)

        self.stop_prefetch()
        self._prefetch = prompt, asyncio.create_task(fetch())

    def stop_prefetch(self) -> None:
        if self._prefetch:
            self._prefetch[1].cancel()
        self._prefetch = None

    @property
    def _ready_model(self) -> Generator | None:
        self.loading = self.model.waiting_for if self.model else None
        return None if self.loading else self.model

    def _prompt(self, pause: Pause) -> Prompt:
        is_untitled = pause.uri.startswith("untitled:")
        path = "" if is_untitled else self._exclusions.name_of(path_of(pause.uri))
        return Prompt(pause, path, block=self._blocks and wants_block(pause))

    async def _settle_prefetch(self, prompt: Prompt) -> None:
        if self._prefetch and typed_since(self._prefetch[0], prompt) is not None:
            await asyncio.wait([self._prefetch[1]])
        self.stop_prefetch()

    async def _ask(self, model: Generator, prompt: Prompt, gives_up: GivesUp | None) -> Draft:
        pause, selected = prompt.pause, prompt.pause.selected
        # Only what extends the suggest list's selection is displayed, so the model starts there.
        ahead = replace(
            pause,
            prefix=pause.prefix + selected,
            position=pause.position.after(selected),
            selected="",
        )
        try:
            draft = await write_draft(model, replace(prompt, pause=ahead), gives_up)
        except BackendError as error:
            self.problem = str(error)
            raise
        self.problem = None
        self._cache.add(draft)
        tokens = (Token(selected), *draft.tokens) if selected else draft.tokens
        return Draft(prompt, tokens, draft.is_whole, model_calls=1, model_tokens=len(draft.tokens))
