"""`shadeloom explain`."""

from pathlib import Path
from typing import Annotated

import typer

from shadeloom.cli.options import BackendOption, LookText
from shadeloom.formats.images import load_image
from shadeloom.looks import parse_look


def explain(
    look: LookText,
    frame: Annotated[Path | None, typer.Option(help="Plan for this image, in place of 1080p RGBA.")] = None,
    backend: BackendOption = "auto",
    code: Annotated[bool, typer.Option("--code", help="Print the generated LLVM IR or GLSL too.")] = False,
) -> None:
    """Show the back end, passes and buffers that a look needs."""
    print(parse_look(look).explain(load_image(frame) if frame else None, backend=backend, code=code))
