"""`shadeloom play`."""

import math
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from shadeloom.cli.options import BackendOption, EffectsOption, ForceOption
from shadeloom.cli.terminal import complain
from shadeloom.errors import BackendError, BadValueError


def play(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]",
            help="A picture, a model, or a scene: lake, arcade, sprite, sketch, lava, ice or gold.",
        ),
    ] = None,
    look: Annotated[
        str | None,
        typer.Argument(
            metavar="[LOOK]", help="Effects such as 'Bloom()', or a .look, .py, .cube or GLSL file."
        ),
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Draw one frame of the window into a file, and exit.")
    ] = None,
    time: Annotated[float, typer.Option(help="The moment to start at, in seconds.")] = 0.0,
    effects: EffectsOption = None,
    backend: BackendOption = "auto",
    force: ForceOption = False,
) -> None:
    """Tune a look by eye, in a window."""
    if find_spec("imgui_bundle") is None:
        raise BackendError("the playground needs imgui-bundle; install it with `pip install imgui-bundle`")
    from shadeloom.formats.images import check_writable
    from shadeloom.playground.session import Session
    from shadeloom.playground.ui.window import Window

    if not math.isfinite(time):
        raise BadValueError("--time takes a finite number")
    if screenshot:
        check_writable(screenshot, overwrite=force)
    session = Session(file, look, effects=tuple(effects or ()), backend=backend, time=time)
    try:
        Window(session, screenshot).run()
    except BaseException:  # such as Ctrl-C, after which the window cannot ask
        if session.document.unsaved:
            complain(f"the look was not saved: {session.document.look!r}")
        raise
