"""Which providers go into which try, and with how many tokens.

`benchmarks.context_paper` measures their worth. The order was set on other repositories than the
reported ones.
"""

from reticent.context.packer import Share
from reticent.context.providers import coding, developer, process

SIMILAR = Share("similar function", coding.similar_function, 150)
CALLS = Share("callees and callers", coding.callees_and_callers, 90)
CLASS = Share("class signatures", coding.class_signatures, 90)
IMPORTS = Share("imported definitions", coding.imported_definitions, 90)
ISSUE = Share("open issue", process.open_issue, 80)
HABITS = Share("frequent calls", developer.frequent_calls, 50)
STATEMENTS = Share("similar statements", developer.similar_statements, 80)
RECENT = Share("recent code", developer.recent_code, 90)

FIRST_TRY = (ISSUE, SIMILAR, STATEMENTS, CLASS, HABITS, CALLS, RECENT, IMPORTS)
"""The last three are worth less a token than more of the file is, so they get only what is left.

An issue is offered only if the user has named a source of them.
"""

FURTHER_TRIES = ((SIMILAR, CLASS, CALLS), (STATEMENTS, HABITS, RECENT))
"""Each goes with the enclosing function alone, which makes a short prompt and a fresh view."""
