"""`shadeloom apply`."""

from pathlib import Path
from typing import Annotated

import typer

from shadeloom.cli.options import BackendOption, ForceOption, LookText
from shadeloom.formats.images import check_writable, load_image, save_image
from shadeloom.looks import parse_look


def apply(
    source: Annotated[Path, typer.Argument(metavar="IN", help="An image.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="Its extension picks the format.")],
    look: LookText,
    backend: BackendOption = "auto",
    time: Annotated[float, typer.Option(help="The moment to draw, in seconds.")] = 0.0,
    force: ForceOption = False,
) -> None:
    """Run a look over an image."""
    check_writable(target, overwrite=force)
    result = parse_look(look).apply(load_image(source), time=time, backend=backend)
    save_image(result, target, overwrite=force)
