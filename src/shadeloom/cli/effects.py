"""`shadeloom effects`."""

import inspect
from collections.abc import Sequence
from typing import Annotated

import typer

from shadeloom.cli.options import EffectsOption, load_all
from shadeloom.effect import Effect
from shadeloom.errors import BadValueError, suggest
from shadeloom.looks.known import listed_effects
from shadeloom.params.declare import REQUIRED
from shadeloom.params.text import as_text


def effects(
    name: Annotated[str | None, typer.Argument(help="An effect to describe.")] = None,
    effects: EffectsOption = None,
) -> None:
    """List the effects, or one effect's parameters."""
    load_all(effects)
    known = listed_effects()
    if name is None:
        _print_table([(key, _summary(cls).partition("\n")[0]) for key, cls in known.items()])
        return
    cls = {key.lower(): cls for key, cls in known.items()}.get(name.lower())
    if cls is None:
        raise BadValueError(f"there is no effect {name!r}; {suggest(name, known)}")
    print(f"{cls.__name__}: {_summary(cls)}\n")
    rows = []
    for each in cls.parameters.values():
        default = "required" if each.default is REQUIRED else f"= {as_text(each.default)}"
        usual = f", usually {each.slider[0]:g} to {each.slider[1]:g}" if each.slider else ""
        rows.append((each.name, default, f"{each.doc} ({each.kind.name}{usual})".strip()))
    _print_table(rows)


def _summary(cls: type[Effect]) -> str:
    return inspect.cleandoc(cls.__doc__ or "")


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)
