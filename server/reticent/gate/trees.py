"""Scores XGBoost's JSON models with numpy, so that the server never has to import XGBoost."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

MAX_DEPTH = 16
"""Far deeper than any gate is trained. It also catches a damaged tree that loops."""
LEAF = -1
_INFINITY = np.float32(np.inf)


@dataclass(frozen=True)
class _Tree:
    left_children: list[float]
    right_children: list[float]
    split_indices: list[float]
    split_conditions: list[float]
    """For a leaf, its value."""
    default_left: list[float]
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

        def joined(field: str) -> NDArray[np.float64]:
            parts = [getattr(tree, field) for tree in trees]
            if not all(sizes) or [len(part) for part in parts] != sizes:
                raise ValueError("a tree is incomplete")
            return np.concatenate(parts)

        left, features = joined("left_children"), joined("split_indices")
        self._inner = inner = left != LEAF
        with np.errstate(over="ignore"):
            self._values = joined("split_conditions").astype(np.float32)
        self._cover = joined("sum_hessian")
        # XGBoost makes a node's children together, so the right one always follows the left.
        sound = (left >= 0) & (left + 1 < np.repeat(sizes, sizes))
        sound &= (joined("right_children") == left + 1) & (features >= 0) & (features < width)
        if not (width and sound[inner].all() and np.isfinite(self._values).all()):
            raise ValueError("a tree points outside itself")

        self._width = width
        self._roots = np.cumsum([0, *sizes[:-1]])
        self._features = (features * inner).astype(np.intp)
        self._columns = self._features + width * (joined("default_left") == 0)
        # Nothing reaches NaN, so a leaf leads to itself and shallow trees can wait for deep ones.
        self._splits = np.where(inner, self._values, np.nan)
        first_child = left.astype(np.intp) + np.repeat(self._roots, sizes)
        self._left = np.where(inner, first_child, np.arange(len(left)))
        self._levels = self._inner_levels()

    def margin(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        """The sum of the leaves, for one row or for a matrix of rows."""
        leaves = self._path(rows)[-1] if rows.ndim == 1 else self._leaves(rows)
        total: NDArray[np.float64] = np.add.reduce(self._values[leaves], -1, np.float64)
        return total

    def contributions(self, row: NDArray[np.float32]) -> NDArray[np.float64]:
        """How far each feature's splits moved the margin, as XGBoost's `approx_contribs`."""
        path = np.array(self._path(row))
        moves = np.diff(self._expected[path], axis=0)
        totals = np.bincount(self._features[path[:-1]].ravel(), moves.ravel(), self._width)
        return totals.astype(np.float64)

    def _path(self, row: NDArray[np.float32]) -> list[NDArray[np.intp]]:
        """The node that each tree is at after each step.

        For one row the cost is in the number of numpy calls, so every split is tried at once.
        """
        following = self._left + (_both_ways(row)[self._columns] >= self._splits)
        path = [self._roots]
        for _ in self._levels:
            path.append(following[path[-1]])
        return path

    def _leaves(self, rows: NDArray[np.float32]) -> NDArray[np.intp]:
        """For many rows, only the splits on their paths are tried."""
        values = _both_ways(rows).ravel()
        starts = np.arange(0, len(values), 2 * self._width)[:, None]
        nodes = self._roots
        for _ in self._levels:
            nodes = self._left[nodes] + (
                values[self._columns[nodes] + starts] >= self._splits[nodes]
            )
        return nodes

    def _inner_levels(self) -> list[NDArray[np.intp]]:
        levels: list[NDArray[np.intp]] = []
        nodes = self._roots
        while len(nodes := np.unique(nodes[self._inner[nodes]])):
            if len(levels) == MAX_DEPTH:
                raise ValueError("a tree is too deep")
            levels.append(nodes)
            nodes = np.r_[self._left[nodes], self._left[nodes] + 1]
        return levels

    @cached_property
    def _expected(self) -> NDArray[np.float64]:
        """The mean of the leaves under each node, over the rows that it was trained on."""
        expected = self._values.astype(np.float64)
        for nodes in reversed(self._levels):
            children = self._left[nodes] + np.array([[0], [1]])
            expected[nodes] = (expected[children] * self._cover[children]).sum(0) / self._cover[
                nodes
            ]
        return expected


def _both_ways(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each value twice, with unknown as -inf and as +inf: a split reads its default way's copy."""
    return np.concatenate((np.fmax(rows, -_INFINITY), np.fmin(rows, _INFINITY)), -1)
