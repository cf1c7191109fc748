"""`shadeloom export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from shadeloom.cli.options import ForceOption, LookText
from shadeloom.cli.terminal import printable


def export(
    look: LookText,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The shader to write, such as out.glsl.")],
    target: Annotated[
        Literal["shadertoy", "330"], typer.Option(help="Shadertoy's mainImage, or plain GLSL 330.")
    ] = "shadertoy",
    force: ForceOption = False,
) -> None:
    """Write a look of one pass as a standalone fragment shader."""
    from shadeloom.looks.files import look_from
    from shadeloom.runtime.export import export_glsl

    for file in export_glsl(look_from(look), out, target=target, overwrite=force):
        print(f"wrote {printable(str(file))}")
