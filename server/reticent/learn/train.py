"""Chooses how each source's gate is fitted."""

from reticent.gate.file import GateFile, read_gate
from reticent.gate.library import WORKSPACE, shipped_path
from reticent.gate.stage import Stage
from reticent.learn.fit import Recipe


def recipe_for(sources: set[str], simulated: bool, from_prior: bool) -> Recipe:
    """The recipe for one gate that serves these sources. A prior needs there to be only one."""
    return Recipe(
        prior=_prior_for(*sources) if from_prior else None,
        timing=not simulated,
        # The workspace generator's calls cost nothing, so skipping them is worth nothing.
        hiding_weight=1.0 if sources == {WORKSPACE} else Recipe.hiding_weight,
    )


def _prior_for(source: str) -> GateFile | None:
    try:
        shipped = read_gate(shipped_path(source))
        Stage(shipped.stage1), Stage(shipped.stage2)
    except (OSError, ValueError):
        # Training is one of the ways out of a damaged gate, so it can't depend on one.
        return None
    # The shipped gate has seen the studies' programmers, so no fold of theirs would be unseen.
    return None if source != WORKSPACE and source in shipped.policies else shipped
