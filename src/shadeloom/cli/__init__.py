"""The `shadeloom` command."""

import importlib
import pkgutil
import sys
import warnings

import typer

from shadeloom.cli.terminal import printable
from shadeloom.errors import Error

app = typer.Typer(
    help="Shader effects for games, images and video, written once in Python and compiled for the CPU or the GPU.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(__path__):  # a command is the function with its module's name
    if command := getattr(importlib.import_module(f"{__name__}.{module.name}"), module.name, None):
        app.command()(command)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"shadeloom: {printable(str(message))}\n"
    try:
        app(prog_name="shadeloom")
    except Error as error:
        print(f"shadeloom: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
