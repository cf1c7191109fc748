"""Drawing the look on its subject as time passes."""

import copy
import statistics
import time as clock
from collections import deque

import numpy as np

from shadeloom import fx
from shadeloom.data.waves import Wave
from shadeloom.effect import Backend, Chain
from shadeloom.formats.pixels import Pixels
from shadeloom.runtime import inspection
from shadeloom.runtime.apply import bind, prepare
from shadeloom.runtime.program import Program

RESULT = "Result"
_HEAD_START = 0.2  # in seconds; while paused, a wave that has only just begun would not show


class Player:
    """`source`, `result` and `shown` are always those of the last drawing that worked."""

    def __init__(self, backend: Backend, time: float = 0.0) -> None:
        self.backend, self.time, self.duration, self.playing = backend, time, max(10.0, time), True
        self.source = self.result = self.shown = np.zeros((1, 1, 4), np.uint8)
        self.look, self.view, self.drawings = Chain(), RESULT, 0
        self.backend_used = self.range = ""
        self._clicks: list[Wave] = []
        self._timings: deque[float] = deque(maxlen=30)
        self._program: Program | None = None
        self.moves = False

    @property
    def milliseconds(self) -> float:
        return statistics.median(self._timings or [0]) * 1000

    def advance(self, seconds: float) -> None:
        if self.playing:
            self.time += seconds
            if self.time > self.duration:
                self.time %= self.duration
                earlier = [wave._replace(time=wave.time - self.duration) for wave in self._clicks]
                self._clicks = [wave for wave in earlier if wave.time + wave.duration > 0]

    def send_wave(self, u: float, v: float) -> None:
        """From a place given as fractions of the picture. Its size follows the picture's."""
        height, width = self.source.shape[:2]
        usual, scale = Wave(u * width, v * height, self.time - _HEAD_START * (not self.playing)), height / 720
        sized = {name: getattr(usual, name) * scale for name in ("speed", "width", "amplitude")}
        self._clicks.append(usual._replace(**sized))

    def state(self) -> tuple[object, ...]:
        """What a drawing depends on, besides the look and the frame."""
        return self.backend, self.view, len(self._clicks), self.time if self.moves else None

    @property
    def is_timed(self) -> bool:
        """The first drawing runs cold, so even a still picture is drawn a few times, if that is quick."""
        return len(self._timings) >= 5 or self.milliseconds > 100

    def draw(self, look: Chain, frame: Pixels) -> None:
        look = self._with_clicks(look)
        program, *_, out, _ = bind(look, frame, None, self.time, self.backend, [])
        if program is not self._program:  # so that the frame time leaves compiling out
            prepare(look, frame, None, self.backend)
            self._timings.clear()
        start = clock.perf_counter()
        self.result = look.apply(frame, out, time=self.time, backend=self.backend)
        self._timings.append(clock.perf_counter() - start)
        self.look, self.source, self._program = look, frame, program
        self.moves, self.backend_used = inspection.changes_with_time(look, program), program.backend.NAME
        self.shown, self.range, self.drawings = self.result, "", self.drawings + 1
        if self.view != RESULT:
            if stage := next((each for each in self.stages() if each.name == self.view), None):
                self.shown, self.range = made_visible(stage.draw())
            else:
                self.view = RESULT

    def stages(self) -> list[inspection.Stage]:
        return inspection.stages(self.look, self.source, time=self.time, backend=self.backend)

    def _with_clicks(self, look: Chain) -> Chain:
        """Clicks go to a copy of the first `Shockwaves`, or to a new one, so that they are never saved."""
        if not self._clicks:
            return look
        effects = list(look)
        index = next((place for place, each in enumerate(effects) if isinstance(each, fx.Shockwaves)), None)
        if index is None:
            effects.insert(0, waves := fx.Shockwaves())
        else:
            waves = effects[index] = copy.copy(look[index])
        left, top = waves._held["origin"].at(self.time)
        clicks = [wave._replace(x=wave.x + left, y=wave.y + top) for wave in self._clicks]
        waves.waves = [*waves.waves.as_list(), *clicks]
        return Chain(effects)


def made_visible(numbers: Pixels) -> tuple[Pixels, str]:
    """A pass's numbers as colours, and their range in words. Signed ones have grey for zero."""
    rgb, alpha = np.nan_to_num(numbers[..., :3], posinf=0, neginf=0), numbers[..., 3:]
    low, high = float(rgb.min()), float(rgb.max())
    if low < -0.05 * high:
        rgb = 0.5 + rgb / (2 * max(-low, high))
    elif high > 4 or 0 < high < 0.25:
        rgb = rgb / high
    is_coverage = 0 <= alpha.min() <= alpha.max() <= 1.001 and alpha.any()
    return np.dstack([rgb, alpha if is_coverage else np.ones_like(alpha)]), f"{low:.3g} to {high:.3g}"
