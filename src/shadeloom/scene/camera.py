"""Where a scene is seen from."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np

from shadeloom.errors import BadValueError
from shadeloom.params.declare import param
from shadeloom.params.kinds import Held, Numbers
from shadeloom.params.parameterized import Parameterized
from shadeloom.scene.geometry import Array, unit


@dataclass(frozen=True)
class _Finite(Numbers):
    def accept(self, value: Any, role: str, **options: Any) -> Held:
        held = super().accept(value, role)
        if not math.isfinite(sum(held.numbers)):
            raise BadValueError(f"must be finite, not {value!r}")
        return held


XYZ = _Finite(length=3)
Xyz: TypeAlias = Annotated[tuple[float, float, float] | Array, XYZ]


class Camera(Parameterized):
    """A perspective view. Space is right-handed, with y up."""

    position: Xyz = param(default=(0, 0, 5), doc="where the eye is")
    target: Xyz = param(default=(0, 0, 0), doc="the point in the middle of the picture")
    fov: float = param(default=45, slider=(10, 120), limits=(1e-3, 179), doc="degrees from top to bottom")
    up: Xyz = param(default=(0, 1, 0), doc="the direction that is up in the picture")
    near: float = param(default=0.05, slider=(0.01, 1), limits=(1e-12, None), doc="nothing nearer is drawn")
    far: float = param(default=math.inf, slider=(10, 1000), doc="nothing further is drawn")

    def view(self) -> Array:
        """The matrix from the world to the eye, which looks along -z."""
        back = unit(np.subtract(self.position, self.target))
        if not back.any():
            raise BadValueError(f"Camera: the position and the target are both {self.target}; move one")
        # Looking straight along `up`, the top of the picture is towards -z.
        sideways = (np.cross(up, back) for up in (unit(np.array(self.up)), (0, 0, -back[1]), (0, 1, 0)))
        right = unit(next(each for each in sideways if np.linalg.norm(each) > 1e-9))
        matrix = np.eye(4)
        matrix[:3, :3] = right, np.cross(back, right), back
        matrix[:3, 3] = -matrix[:3, :3] @ self.position
        return matrix

    def projection(self, aspect: float) -> Array:
        """The matrix from the eye to OpenGL's clip space. `aspect` is width over height."""
        if not self.far > self.near:
            raise BadValueError(f"Camera: far ({self.far}) must be larger than near ({self.near})")
        zoom, stretch = 1 / math.tan(math.radians(self.fov) / 2), 1 / (1 - self.near / self.far)
        depth = (0, 0, 1 - 2 * stretch, -2 * self.near * stretch)
        return np.array([(zoom / aspect, 0, 0, 0), (0, zoom, 0, 0), depth, (0, 0, -1, 0)])
