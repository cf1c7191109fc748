"""`shadeloom demo`."""

from pathlib import Path
from typing import Annotated

import typer

from shadeloom.cli.options import BackendOption, ForceOption
from shadeloom.cli.terminal import printable
from shadeloom.formats.images import check_writable, save_image


def demo(
    target: Annotated[Path, typer.Argument(metavar="[OUT]", help="The picture to write.")] = Path("demo.png"),
    backend: BackendOption = "auto",
    force: ForceOption = False,
) -> None:
    """Draw a scene, run a look over it, and write the picture."""
    from shadeloom.demos import lake

    check_writable(target, overwrite=force)
    scene, look = lake.scene(backend=backend), lake.look(backend=backend)
    save_image(look.apply(scene, backend=backend), target, overwrite=force)
    print(f"{look!r}\nwrote {printable(str(target))}")
