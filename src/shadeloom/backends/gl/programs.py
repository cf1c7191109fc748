"""A linked program, and setting its uniforms."""

from array import array
from collections.abc import Sequence

import moderngl
import numpy as np


class Uniform:
    """One that the driver kept. Several effects may share it, so each sets it for every draw."""

    def __init__(self, uniform: moderngl.Uniform) -> None:
        described = vars(uniform)  # moderngl's stubs leave these out
        self.name, self.dimension = uniform.name, uniform.dimension
        self.gl_type: int = described["gl_type"]
        self.is_matrix: bool = described["matrix"]
        self._code: str = described["fmt"][-1]  # of its numbers, as `array` and NumPy name them
        self._initial = self._current = uniform.read()
        self._write = uniform.write

    def set(self, values: Sequence[float]) -> None:
        """What is not given of an array gets its initial value, and the driver may have dropped its end."""
        try:
            data = array(self._code, values).tobytes()
        except (TypeError, OverflowError):  # floats for an integer
            with np.errstate(all="ignore"):
                data = np.array(values, np.float64).astype(self._code).tobytes()
        data = data[: len(self._initial)] + self._initial[len(data) :]
        if data != self._current:
            self._write(data)
            self._current = data


class Program:
    def __init__(self, context: moderngl.Context, vertex: str, fragment: str) -> None:
        self.linked = context.program(vertex_shader=vertex, fragment_shader=fragment)
        members = {name: self.linked[name] for name in self.linked}
        self.uniforms = {
            name: Uniform(each) for name, each in members.items() if isinstance(each, moderngl.Uniform)
        }
        self.blocks = [name for name, each in members.items() if isinstance(each, moderngl.UniformBlock)]
        self._no_vertices = context.vertex_array(self.linked, [])

    def set(self, name: str, values: Sequence[float]) -> None:
        """The driver may have dropped the uniform."""
        if uniform := self.uniforms.get(name):
            uniform.set(values)

    def draw_cover(self) -> None:
        """One triangle, for a vertex shader that lays it over the whole target."""
        self._no_vertices.render(moderngl.TRIANGLES, vertices=3)

    def draw_boxes(self, count: int) -> None:
        self._no_vertices.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=count)

    def release(self) -> None:
        self._no_vertices.release()
        self.linked.release()
