"""Stops a block where it ends."""

import re

from reticent.text.lexer import innermost_span, scan
from reticent.text.lines import closes_block, indent_width, opens_block
from reticent.tidy.block import Header, header_at
from reticent.tidy.output import Output

# More than this is no longer read before it is accepted.
MAX_LINES = 24
# These stand at the header's indentation without ending its block.
_LABEL = re.compile(r"\s*(#|(case|default)\b|\w+:\s*$)")
_BRANCH = re.compile(r"\s*(else|elsif|elseif|elif|when|rescue|ensure)\b")


def cut_to_block(output: Output) -> Output:
    if not output.block:
        return output
    site, language = output.site, output.site.language
    header = header_at(site.pause) or Header(indent_width(site.margin) - 1, False, True, True)
    lines = output.text.split("\n")
    stack, start = site.stack, 0
    for number, line in enumerate(lines[:MAX_LINES]):
        result = scan(language, f"{line}\n", stack)
        end = start + len(line)
        is_nested = len(stack) > len(site.stack) or innermost_span(stack)
        leaves = number and line.strip() and not is_nested and indent_width(line) <= header.indent
        # Only its first character is needed to see that a line leaves an indented block.
        is_decided = number < len(lines) - 1 or not (header.bracketed or language.footer)
        cut = output.ending_at if is_decided else lambda at: output.with_text(output.text[:at])
        if leaves and not _stays(header, language.footer, line):
            is_owed = not header.closed and (header.bracketed or language.footer)
            if not (is_owed and closes_block(language, result.code)):
                # Overtyping deals with a closer on the cursor's line.
                is_pushed_down = not site.at_line_end and result.exits
                return cut(end if is_pushed_down else start)
            if not opens_block(language, result.code):
                return cut(end)
        elif header.bracketed and len(result.stack) < len(site.stack):
            return output.ending_at(end) if number < len(lines) - 1 else output
        stack, start = result.stack, end + 1
    return output.ending_at(start) if len(lines) > MAX_LINES else output


def _stays(header: Header, footer: str, line: str) -> bool:
    if header.bracketed:
        return indent_width(line) in (0, header.indent) and bool(_LABEL.match(line))
    return bool(footer) and indent_width(line) == header.indent and bool(_BRANCH.match(line))
