"""Cuts a model's loop down to its first round."""

import re

from reticent.tidy.output import Output

# People write a line up to four times in a row, or a few lines twice. Models go on until stopped.
_MIN_ROUNDS = {1: 5, 2: 3, 3: 3, 4: 3, 5: 3, 6: 3}
_LOOP_IN_LINE = re.compile(r"(.{1,40}?)\1{7,}.{0,40}\Z")
_MIN_LOOP_CHARS = 100


def cut_loop(output: Output) -> Output:
    lines = output.text.split("\n")
    for start in range(len(lines)):
        for period, rounds in _MIN_ROUNDS.items():
            once = [line.strip() for line in lines[start : start + period]]
            run = [line.strip() for line in lines[start : start + period * rounds]]
            if run == once * rounds and re.search(r"[^\W\d]{2}", "".join(once)):
                return output.with_text("\n".join(lines[: start + period]).rstrip())
    # A line that the model finished is taken at its word, however repetitive.
    loop = None if output.ended else _LOOP_IN_LINE.search(lines[-1][-4 * _MIN_LOOP_CHARS :])
    if loop and len(loop[0]) >= _MIN_LOOP_CHARS:
        return output.with_text("\n".join(lines[:-1]).rstrip())
    return output
