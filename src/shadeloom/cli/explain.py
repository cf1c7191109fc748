"""`shadeloom explain`."""

from pathlib import Path
from typing import Annotated

import typer

from shadeloom.cli.options import BackendOption, EffectsOption, LookText, look_with
from shadeloom.formats.images import load_image


def explain(
    look: LookText,
    frame: Annotated[Path | None, typer.Option(help="Plan for this image, in place of 1080p RGBA.")] = None,
    backend: BackendOption = "auto",
    code: Annotated[bool, typer.Option("--code", help="Print the generated LLVM IR or GLSL too.")] = False,
    effects: EffectsOption = None,
) -> None:
    """Show the back end, passes and buffers that a look needs."""
    print(look_with(look, effects).explain(load_image(frame) if frame else None, backend=backend, code=code))
