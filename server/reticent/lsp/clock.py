"""The time of day, on a clock that never runs backwards."""

import time


class Clock:
    """It jumps forward with the system's, as after a sleep, and ignores any step back."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def __call__(self) -> float:
        steady = time.monotonic()
        self._offset = max(self._offset, time.time() - steady)
        return steady + self._offset
