"""`shadeloom demo`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from shadeloom.cli.options import BackendOption, ForceOption
from shadeloom.cli.terminal import printable, unwinding_when_killed
from shadeloom.formats.files import check_target

Scene = Literal["lake", "overlaps", "city", "eclipse", "unified", "surface", "lava", "ice", "outline"]


def demo(
    target: Annotated[Path, typer.Argument(metavar="[OUT]", help="The picture to write.")] = Path("demo.png"),
    scene: Annotated[Scene, typer.Option(help="A look, a palette sketch, or a 3D material.")] = "lake",
    seconds: Annotated[float, typer.Option(min=0, max=600, help="Make an animation, such as a GIF.")] = 0,
    backend: BackendOption = "auto",
    force: ForceOption = False,
) -> None:
    """Draw a scene of our own, and write the picture."""
    from shadeloom import save_animation, save_image
    from shadeloom.demos.scenes import FPS, drawer

    check_target(target, overwrite=force)
    draw = drawer(scene, backend)
    with unwinding_when_killed():
        if seconds:
            frames = (draw(step / FPS) for step in range(max(round(seconds * FPS), 1)))
            save_animation(frames, target, fps=FPS, overwrite=force)
        else:
            save_image(draw(4.0), target, overwrite=force)
    print(f"wrote {printable(str(target))}")
