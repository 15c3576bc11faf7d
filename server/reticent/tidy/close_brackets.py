"""Closes the brackets that a suggestion opens in front of another's closer."""

from reticent.text.lexer import CLOSER_OF
from reticent.tidy.balance import balance
from reticent.tidy.output import Output


def close_brackets(output: Output) -> Output:
    site, text = output.site, output.text
    rest = site.scan(site.pause.line_after)
    if output.overtypes or not rest.exits or rest.strays:
        return output
    own = site.left_open(text)
    closed = text + "".join(CLOSER_OF.get(opening.text, "") for opening in reversed(own))
    if closed != text and balance(site, closed).faults < balance(site, text).faults:
        return output.with_text(closed)
    return output
