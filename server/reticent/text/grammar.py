"""Loads a tree-sitter grammar, and its queries, the first time that it is needed."""

from functools import cache
from importlib import import_module, resources

import tree_sitter

from reticent.text.languages import Grammar


def parse(grammar: Grammar, source: bytes) -> tree_sitter.Node:
    # A parser costs next to nothing, and one per call lets the index parse on another thread.
    return tree_sitter.Parser(_loaded(grammar)).parse(source).root_node


@cache
def query(grammar: Grammar) -> tree_sitter.Query:
    folder = resources.files("reticent.text") / "queries"
    files = [(folder / f"{name}.scm").read_text("utf-8") for name in grammar.queries]
    return tree_sitter.Query(_loaded(grammar), "\n".join(files))


def encoded(text: str) -> bytes:
    """An editor can send half a surrogate pair, which becomes one `?`."""
    return text.encode(errors="replace")


@cache
def _loaded(grammar: Grammar) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(import_module(grammar.module), grammar.function)())
