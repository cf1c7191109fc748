"""`shadeloom bake`."""

from typing import Annotated, Any, cast

import typer

from shadeloom.cli.options import BackendOption, EffectsOption, ForceOption, LookText, look_with
from shadeloom.cli.terminal import working


def bake(
    look: LookText,
    target: Annotated[str, typer.Argument(metavar="OUT", help="A .cube file, or an image such as a .png.")],
    engine: Annotated[
        str | None, typer.Option("--for", help="resolve, unity, godot or gamemaker: its size and layout.")
    ] = None,
    size: Annotated[int | None, typer.Option(help="Points a side.")] = None,
    layout: Annotated[str | None, typer.Option(help="square, strip or hald, perhaps with -flipped.")] = None,
    bits: Annotated[int, typer.Option(help="An image's depth: 8 or 16.")] = 8,
    time: Annotated[float | None, typer.Option(help="The moment to bake, of a look that moves.")] = None,
    effects: EffectsOption = None,
    backend: BackendOption = "auto",
    force: ForceOption = False,
) -> None:
    """Write a look that only changes colours as a LUT."""
    from shadeloom import jobs

    with working():
        jobs.bake(
            look_with(look, effects),
            target,
            engine=cast(Any, engine and engine.lower()),
            size=size,
            layout=cast(Any, layout),
            bits=bits,
            time=time,
            backend=backend,
            overwrite=force,
        )
