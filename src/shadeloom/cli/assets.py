"""`shadeloom assets`."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer

from shadeloom.assets import Assets
from shadeloom.cli.terminal import printable


def assets(
    paths: Annotated[list[Path], typer.Argument(help="Folders and .vp archives, the first winning.")],
    match: Annotated[str, typer.Option(help="List only names like this, such as '*.sdr'.")] = "*",
    shadowed: Annotated[
        bool, typer.Option("--shadowed", help="List only names with several copies.")
    ] = False,
) -> None:
    """List the files on a search path: which copy of each wins, and which it shadows."""
    for name, (winner, *others) in Assets(paths).listing().items():
        if fnmatchcase(name, match.lower()) and (others or not shadowed):
            print(printable(f"{winner.name}  from {winner.path}"))
            for other in others:
                print(printable(f"    shadows {other.path}"))
