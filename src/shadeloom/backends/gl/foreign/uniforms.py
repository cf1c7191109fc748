"""Setting the uniforms of a program that several effects may share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import moderngl
import numpy as np

from shadeloom.backends.gl.foreign.legacy import OURS

SAMPLER_2D, SAMPLER_CUBE = 0x8B5E, 0x8B60
_DTYPES: dict[str, type[np.generic]] = {"f": np.float32, "i": np.int32, "I": np.uint32, "d": np.float64}


class Active(NamedTuple):
    """A uniform that the driver kept."""

    uniform: moderngl.Uniform
    gl_type: int
    dtype: type[np.generic]
    initial: bytes

    def fits(self, count: int, *, is_array: bool) -> bool:
        size = self.uniform.dimension
        return count % size == 0 if is_array else count == size

    def write(self, values: Sequence[float] | None) -> None:
        """An array may be given in part, and the driver may have dropped its end."""
        data = b""
        if values is not None:
            with np.errstate(all="ignore"):
                data = np.array(values, np.float64).astype(self.dtype).tobytes()
        self.uniform.write(data[: len(self.initial)] + self.initial[len(data) :])


def active_uniforms(program: moderngl.Program) -> Mapping[str, Active]:
    """By the names that the user wrote. Call this before setting any, as it notes their initial values."""
    if program.extra is None:
        members = {name: each for name in program if isinstance(each := program[name], moderngl.Uniform)}
        program.extra = {
            name.removeprefix(OURS): Active(
                each, vars(each)["gl_type"], _DTYPES[vars(each)["fmt"][-1]], each.read()
            )
            for name, each in members.items()
        }
    return program.extra  # type: ignore[no-any-return]
