"""Keeps one line, unless a block is wanted."""

from dataclasses import replace

from reticent.tidy.output import Output

# Two blank lines between definitions, and the end of the cursor's own line.
_MAX_LEADING_BREAKS = 3


def cut_to_line(output: Output) -> Output:
    text = output.text
    start = len(text) - len(text.lstrip())
    breaks = text.count("\n", 0, start)
    if breaks > _MAX_LEADING_BREAKS:
        return output.ending_at(0)
    if output.block:
        return output
    if breaks and not output.site.at_line_end:
        return output.ending_at(0)
    end = text.find("\n", start)
    # The break stays for now: it tells a whole line from the start of the cursor's.
    return output if end < 0 else replace(output, text=text[: end + 1], ended=True)
