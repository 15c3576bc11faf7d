"""Scores XGBoost's JSON models with numpy, so that the server never has to import XGBoost."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

MAX_DEPTH = 16
"""Far deeper than any gate is trained. It also catches a damaged tree that loops."""
LEAF = -1


@dataclass(frozen=True)
class _Tree:
    left_children: list[int]
    right_children: list[int]
    split_indices: list[int]
    split_conditions: list[float]
    """For a leaf, its value."""
    default_left: list[int]
    sum_hessian: list[float]


@dataclass(frozen=True)
class _Trees:
    trees: list[_Tree]


@dataclass(frozen=True)
class _Booster:
    model: _Trees


@dataclass(frozen=True)
class _Learner:
    gradient_booster: _Booster


@dataclass(frozen=True)
class _Document:
    learner: _Learner


class Trees:
    """All nodes of all trees in flat arrays, so that every tree is walked at once.

    Raises:
        ValueError: if `document` is not a model of trees over `width` features.
    """

    def __init__(self, document: bytes | msgspec.Raw, width: int) -> None:
        trees = msgspec.json.decode(document, type=_Document).learner.gradient_booster.model.trees
        sizes = [len(tree.left_children) for tree in trees]

        def joined(field: str, dtype: type) -> NDArray[np.generic]:
            parts = [getattr(tree, field) for tree in trees]
            if not all(sizes) or [len(part) for part in parts] != sizes:
                raise ValueError("a tree is incomplete")
            return np.concatenate(parts).astype(dtype)

        self._width = width
        self._roots = np.cumsum([0, *sizes[:-1]])
        self._features = joined("split_indices", np.intp).astype(np.intp)
        self._values = joined("split_conditions", np.float32).astype(np.float32)
        self._cover = joined("sum_hessian", np.float64).astype(np.float64)
        sides = np.stack([joined("left_children", np.intp), joined("right_children", np.intp)], 1)
        children = sides.astype(np.intp)
        self._is_leaf = children[:, 0] == LEAF
        self._features[self._is_leaf] = 0
        inner, room = ~self._is_leaf, np.repeat(sizes, sizes)[:, None]
        if not (
            ((children >= 0) & (children < room))[inner].all()
            and ((self._features >= 0) & (self._features < width)).all()
            and np.isfinite(self._values).all()
        ):
            raise ValueError("a tree points outside itself")
        children += np.repeat(self._roots, sizes)[:, None]
        # A leaf leads to itself, so that shallow trees can be walked as far as the deepest.
        children[self._is_leaf] = np.flatnonzero(self._is_leaf)[:, None]
        self._children = children.ravel()
        self._columns = self._features + width * (joined("default_left", np.intp) == 0)
        self._levels = self._inner_levels()

    def _inner_levels(self) -> list[NDArray[np.intp]]:
        levels: list[NDArray[np.intp]] = []
        nodes = self._roots
        while len(nodes := np.unique(nodes[~self._is_leaf[nodes]])):
            if len(levels) == MAX_DEPTH:
                raise ValueError("a tree is too deep")
            levels.append(nodes)
            nodes = self._children.reshape(-1, 2)[nodes].ravel()
        return levels

    def _walk(self, rows: NDArray[np.float32]) -> list[NDArray[np.intp]]:
        """The node that each tree is at, after each step from its root."""
        # Each value appears twice, unknown as -inf and as +inf. A split reads the copy that
        # sends unknown values its default way.
        both = np.concatenate([np.fmax(rows, -np.inf), np.fmin(rows, np.inf)], axis=-1)
        starts = np.arange(0, both.size, 2 * self._width)[:, None] if rows.ndim > 1 else None
        path = [self._roots]
        for _ in self._levels:
            nodes = path[-1]
            columns = self._columns[nodes] if starts is None else self._columns[nodes] + starts
            path.append(self._children[2 * nodes + (both.take(columns) >= self._values[nodes])])
        return path

    def margin(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        """The sum of the leaves, for one row or for a matrix of rows."""
        total: NDArray[np.float64] = self._values[self._walk(rows)[-1]].sum(-1, np.float64)
        return total

    def contributions(self, row: NDArray[np.float32]) -> NDArray[np.float64]:
        """How far each feature's splits moved the margin, as XGBoost's `approx_contribs`."""
        path = np.array(self._walk(row))
        moves = np.diff(self._expected[path], axis=0)
        totals = np.bincount(self._features[path[:-1]].ravel(), moves.ravel(), self._width)
        return totals.astype(np.float64)

    @cached_property
    def _expected(self) -> NDArray[np.float64]:
        """The mean of the leaves under each node, over the rows that it was trained on."""
        expected = self._values.astype(np.float64)
        for nodes in reversed(self._levels):
            children = self._children.reshape(-1, 2)[nodes]
            expected[nodes] = (expected[children] * self._cover[children]).sum(1)
            expected[nodes] /= self._cover[nodes]
        return expected
