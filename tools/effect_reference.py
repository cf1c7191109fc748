"""Writes docs/effects.md and its pictures: `python -m tools.effect_reference`."""

import inspect
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import shadeloom as sl
from shadeloom import fx
from shadeloom.formats.previews import on_checks
from shadeloom.params.declare import REQUIRED, Parameter
from shadeloom.params.kinds import Choice
from shadeloom.params.text import as_text
from tools.effect_examples import NAMES, SCENES, TIME, example_of

PAGE = Path(__file__).parents[1] / "docs" / "effects.md"
PICTURES = PAGE.parent / "pictures" / "effects"
EFFECTS = {
    name: each
    for name, each in inspect.getmembers(fx)
    if isinstance(each, type) and issubclass(each, sl.Effect)
}

_HEAD = """\
# Effects

<!-- Generated from the declarations by `python -m tools.effect_reference`. -->

Each effect is in `shadeloom.fx`, and also takes `enabled=False`. The usual range of a number only guides
its slider; a value outside its limits is refused. `shadeloom effects NAME` prints the same facts, and
[the playground](playground.md) shows them live.

The pictures are 400x224, at `time=1`. In the examples, `glass`, `ship` and `teal_and_orange` are arrays,
and a file's path can stand in for each.
"""


def page() -> str:
    index = [f"| [{name}](#{name.lower()}) | {_doc(cls).splitlines()[0]} |" for name, cls in EFFECTS.items()]
    lines = [_HEAD, "| Effect | What it does |", "| --- | --- |", *index]
    for name, cls in EFFECTS.items():
        example = example_of(name)
        before, after = (f"pictures/effects/{each}" for each in picture_names(name))
        lines += ["", f"## {name}", "", _doc(cls), "", f"![Before]({before}) ![After {name}]({after})"]
        lines += ["", "```text", example.code, "```"]
        if rows := [_row(each) for each in cls.parameters.values() if each.name != "enabled"]:
            lines += ["", "| Parameter | Takes | Default | Meaning |", "| --- | --- | --- | --- |", *rows]
        for title, method in vars(cls).items():
            if (
                inspect.isfunction(method)
                and method.__doc__
                and title[0] != "_"
                and not hasattr(sl.Effect, title)
            ):
                lines += ["", f"`{title}{_arguments(method)}`: {_doc(method)}"]
    return "\n".join([*lines, ""])


def _doc(thing: object) -> str:
    return inspect.cleandoc(thing.__doc__ or "")


def _arguments(method: Any) -> str:
    _, *given = inspect.signature(method).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in given]))


def _row(parameter: Parameter) -> str:
    kind = parameter.kind
    takes = [", ".join(f"`{each!r}`" for each in kind.choices) if isinstance(kind, Choice) else kind.name]
    if parameter.slider:
        takes.append("usually {:g} to {:g}".format(*parameter.slider))
    bounds = zip(("at least", "at most"), parameter.limits, strict=True)
    takes += [f"{words} {limit:g}" for words, limit in bounds if limit is not None]
    default = "required" if parameter.default is REQUIRED else f"`{as_text(parameter.default)}`"
    cells = f"`{parameter.name}`", ", ".join(takes), default, parameter.doc
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def picture_names(name: str) -> tuple[str, str]:
    return f"before-{example_of(name).scene}.webp", f"{name}.webp"


def pictures(name: str) -> dict[str, Any]:
    """An effect's two pictures, by their files' names."""
    example, (before, after) = example_of(name), picture_names(name)
    effect = eval(example.code, dict(NAMES))
    frame = SCENES[example.scene](TIME)
    # Another processor may draw a scene one step differently, which dithering would make into a large step.
    if frame.shape[2] == 3 and is_current(before, frame):
        frame = sl.load_image(PICTURES / before)
    for earlier in range(example.frames - 1, 0, -1):
        effect.apply(SCENES[example.scene](TIME - earlier / 30), time=TIME - earlier / 30)
    return {before: on_checks(frame), after: on_checks(effect.apply(frame, time=TIME))}


def is_current(file: str, pixels: Any) -> bool:
    """Processors round differently, and so may put a few pixels on the other side of a threshold."""
    if not (PICTURES / file).exists() or (stored := sl.load_image(PICTURES / file)).shape != pixels.shape:
        return False
    return bool((np.abs(stored.astype(int) - pixels).max(axis=2) > 2).mean() < 0.003)


def main() -> None:
    PICTURES.mkdir(parents=True, exist_ok=True)
    for name in EFFECTS:
        for file, pixels in pictures(name).items():
            if not is_current(file, pixels):
                Image.fromarray(pixels).save(PICTURES / file, lossless=True, quality=100, method=5)
                print(f"wrote {file}")
    used = {file for name in EFFECTS for file in picture_names(name)}
    for path in PICTURES.glob("*.webp"):
        if path.name not in used:
            path.unlink()
    PAGE.write_text(page(), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
