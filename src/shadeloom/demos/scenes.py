"""Each scene of `shadeloom demo`, as a function of time."""

from collections.abc import Callable

from shadeloom import fx
from shadeloom.demos import lake, sketches
from shadeloom.effect import Backend
from shadeloom.frames.arrays import Array

FPS = 25


def drawer(name: str, backend: Backend) -> Callable[[float], Array]:
    if name == "lake":
        scene, look = lake.scene(backend=backend), lake.look(backend=backend)
        look = fx.HeatHaze(lake.water(backend=backend), amplitude=2, wavelength=16) | look
        return lambda time: look.apply(scene, time=time, backend=backend)
    if name in sketches.SKETCHES:
        canvas = sketches.new_canvas()
        return lambda time: sketches.SKETCHES[name](time * sketches.FPS, canvas)
    from shadeloom.demos import materials  # these need GL

    return lambda time: materials.DEMOS[name](materials.SIZE, time)
