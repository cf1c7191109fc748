"""Keyframes: a number, a vector or a colour that changes with time."""

from __future__ import annotations

import bisect
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any, Literal

from shadeloom.errors import BadTypeError, BadValueError, suggest

Ease = Literal["linear", "smooth", "in", "out", "hold"]

_CURVES: dict[str, Callable[[float], float]] = {
    "linear": lambda x: x,
    "smooth": lambda x: x * x * (3 - 2 * x),
    "in": lambda x: x * x,
    "out": lambda x: x * (2 - x),
    "hold": lambda x: 0.0,
}

# A type checker then takes Keys wherever a parameter is declared as a number or a colour.
_Base: Any = object


class Keys(_Base):  # type: ignore[misc]
    """Values by time in seconds, as in `Keys({2: 0, 5: 1}, ease="smooth")`.

    The first value holds before its time and the last after, unless `loop` repeats the span between them.
    """

    __slots__ = ("_ease", "_loop", "_times", "_values")

    def __init__(self, keys: Mapping[float, Any], ease: Ease = "linear", *, loop: bool = False) -> None:
        if not isinstance(keys, Mapping) or not keys:
            raise BadTypeError("Keys takes values by time in seconds, as in Keys({2: 0, 5: 1})")
        for time in keys:
            if not (isinstance(time, numbers.Real) and abs(time) < 1e300):
                raise BadValueError(f"the time of a key is a number of seconds, not {time!r}")
        if not isinstance(ease, str) or ease.lower() not in _CURVES:
            raise BadValueError(f"Keys has no ease={ease!r}; {suggest(str(ease), _CURVES)}")
        times = sorted(keys)
        self._times = tuple(time if type(time) is int else float(time) for time in times)
        self._values = tuple(keys[time] for time in times)
        self._ease: Any = ease.lower()
        self._loop = bool(loop)

    @property
    def values(self) -> tuple[Any, ...]:
        return self._values

    def with_values(self, values: list[Any]) -> Keys:
        return Keys(dict(zip(self._times, values, strict=True)), self._ease, loop=self._loop)

    def numbers_at(self, time: float) -> tuple[float, ...]:
        """For keys whose values are tuples of numbers. Integers stay integers."""
        times = self._times
        if self._loop and len(times) > 1 and math.isfinite(time):
            time = times[0] + (time - times[0]) % (times[-1] - times[0])
        after = bisect.bisect_right(times, time)
        if after in (0, len(times)):
            return self._values[-1 if after else 0]  # type: ignore[no-any-return]
        share = _CURVES[self._ease]((time - times[after - 1]) / (times[after] - times[after - 1]))
        ends = zip(self._values[after - 1], self._values[after], strict=True)
        return tuple(round(a + (b - a) * share) if type(a) is int else a + (b - a) * share for a, b in ends)

    def _state(self) -> tuple[Any, ...]:
        return self._times, self._values, self._ease, self._loop

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keys) and self._state() == other._state()

    def __repr__(self) -> str:
        options = f", ease={self._ease!r}" * (self._ease != "linear") + ", loop=True" * self._loop
        return f"Keys({dict(zip(self._times, self._values, strict=True))!r}{options})"
