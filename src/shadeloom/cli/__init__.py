"""The `shadeloom` command."""

import functools
import importlib
import pkgutil
import sys
import warnings

import typer

from shadeloom.cli.terminal import complain
from shadeloom.errors import Error

app = typer.Typer(
    help="Shader effects for games, images and video, on the CPU or the GPU.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(__path__):  # a command is the function with its module's name
    if command := getattr(importlib.import_module(f"{__name__}.{module.name}"), module.name, None):
        app.command()(command)


def main() -> None:
    once = functools.cache(complain)
    warnings.showwarning = lambda message, *_, **__: once(f"warning: {message}")
    try:
        app(prog_name="shadeloom")
    except Error as error:
        complain(error)
        sys.exit(1)
