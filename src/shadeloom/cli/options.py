"""Arguments that several commands take."""

from typing import Annotated

import typer

from shadeloom.effect import Backend, Effect
from shadeloom.looks import load_effects, look_from

LookText = Annotated[
    str,
    typer.Argument(
        metavar="LOOK", help="""A .look file, or effects such as 'Hsv(hue=20) | Lut("film.cube")'."""
    ),
]
EffectsOption = Annotated[
    list[str] | None,
    typer.Option("--effects", metavar="FILE.py", help="Run a Python file or module that defines effects."),
]
BackendOption = Annotated[Backend, typer.Option(help="Where the effects run.")]
ForceOption = Annotated[bool, typer.Option("--force", "-f", help="Replace a file that exists.")]


def load_all(effects: list[str] | None) -> None:
    for source in effects or ():
        load_effects(source)


def look_with(text: str, effects: list[str] | None) -> Effect:
    load_all(effects)
    return look_from(text)
