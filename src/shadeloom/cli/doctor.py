"""`shadeloom doctor`."""

import platform
from importlib.metadata import version

import numpy as np
import typer

from shadeloom import backends, fx
from shadeloom.effect import Backend
from shadeloom.errors import BackendError


def doctor() -> None:
    """Try each back end, and give the fix for one that does not work. Fails if neither does."""
    print(f"Shadeloom {version('shadeloom')}, Python {platform.python_version()}, {platform.platform()}")
    if not any([_works("cpu"), _works("gl")]):
        raise typer.Exit(1)


def _works(name: Backend) -> bool:
    try:
        green = fx.Hsv(hue=120).apply(np.array([[[255, 0, 0]]], np.uint8), backend=name)
        device = backends.load(name).describe()
        if green.tolist() != [[[0, 255, 0]]]:
            raise BackendError(f"{device} draws wrong colours; update its driver, or use the other back end")
    except BackendError as error:
        print(f"{name}: does not work: {error}")
        return False
    print(f"{name}: works, on {device}")
    return True
