"""Arguments that several commands take."""

from typing import Annotated

import typer

from shadeloom.effect import Backend

LookText = Annotated[
    str,
    typer.Argument(metavar="LOOK", help="""Effects joined by |, such as 'Hsv(hue=20) | Lut("film.cube")'."""),
]
BackendOption = Annotated[Backend, typer.Option(help="Where the effects run.")]
ForceOption = Annotated[bool, typer.Option("--force", "-f", help="Replace a file that exists.")]
