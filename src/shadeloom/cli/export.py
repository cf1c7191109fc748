"""`shadeloom export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from shadeloom.cli.options import EffectsOption, ForceOption, LookText, look_with
from shadeloom.cli.terminal import printable


def export(
    look: LookText,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The shader to write, such as out.glsl.")],
    target: Annotated[
        Literal["shadertoy", "330"], typer.Option(help="Shadertoy's mainImage, or plain GLSL 330.")
    ] = "shadertoy",
    force: ForceOption = False,
    effects: EffectsOption = None,
) -> None:
    """Write a look of one pass as a standalone fragment shader."""
    from shadeloom.runtime.export import export_glsl

    for file in export_glsl(look_with(look, effects), out, target=target, overwrite=force):
        print(f"wrote {printable(str(file))}")
