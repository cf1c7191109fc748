"""The `shadeloom` command."""

import sys

import typer

from shadeloom.cli import apply, demo, doctor, effects, explain
from shadeloom.cli.terminal import printable
from shadeloom.errors import Error

app = typer.Typer(
    help="Shader effects for images, written once in Python and compiled for the CPU or the GPU.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (apply.apply, effects.effects, explain.explain, doctor.doctor, demo.demo):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="shadeloom")
    except Error as error:
        print(f"shadeloom: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
