"""What can be told from a shader's text without preprocessing it, which is left to the driver."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from shadeloom.errors import Error
from shadeloom.formats.files import bad_line, quoted

PRECISION = r"(?:(?:lowp|mediump|highp)\s+)?"
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_LONGEST_QUOTE = 200


class Line(NamedTuple):
    """A line of code for the driver, and where the user wrote it."""

    code: str
    file: str = ""
    number: int = 0
    text: str = ""
    included_at: Line | None = None
    refusal: Error | None = None  # raised if the driver's preprocessor reaches this line

    def describe(self, problem: str) -> str:
        text, trail, line = self.text.strip().expandtabs(1), "", self
        while line.included_at:
            line = line.included_at
            trail += f", included from {quoted(line.file)}, line {line.number}"
        shown = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
        where = f"{quoted(self.file)}, line {self.number}: " if self.file else ""
        return f"{where}{problem}, in {shown!r}{trail}"


def code_lines(text: str, file: str, included_at: Line | None = None) -> Iterator[Line]:
    """The lines that hold code, without comments, and with each continued line joined to the next."""
    # Code that was copied from a web page is full of no-break spaces.
    text = re.sub(r"[^\S\n\t ]|[\u200b\ufeff]", " ", re.sub(r"\r\n?", "\n", text))
    if "\0" in text:
        raise bad_line(
            file, text.count("\n", 0, text.index("\0")) + 1, "this is not UTF-8 text; save it as UTF-8"
        )
    written, parts, number, first = text.split("\n"), list[str](), 1, 1
    for piece in re.findall(r"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)|\\\n|\n|.[^/\\\n]*", text + "\n\n", re.S):
        is_comment = piece.startswith(("//", "/*"))
        if piece.startswith("/*") and not piece[2:].endswith("*/"):
            raise bad_line(file, number, "this comment never ends; close it with */")
        if parts and (
            piece == "\n" or (is_comment and "\n" in piece and not parts[0].lstrip().startswith("#"))
        ):
            yield Line("".join(parts).rstrip(), file, first, written[first - 1], included_at)
            parts = []
        elif parts and piece != "\\\n":
            parts.append(" " if is_comment else piece)
        elif not is_comment and piece.strip("\\\n\t "):
            parts, first = [piece], number
        number += piece.count("\n")


@dataclass(frozen=True)
class Declaration:
    """A uniform or a varying. Its type may be a macro or a struct."""

    name: str
    type: str
    count: int | None = 0  # 0 unless it is an array; None if only the preprocessor knows its length
    initial: str = ""

    @property
    def shape(self) -> tuple[int, ...] | None:
        """Of one element: (), (components,) or (rows, columns). None unless it is made of numbers."""
        if self.type in ("float", "int", "uint", "bool"):
            return ()
        if vector := re.fullmatch(r"[iub]?vec([234])", self.type):
            return (int(vector[1]),)
        matrix = re.fullmatch(r"mat([234])(?:x([234]))?", self.type)
        return (int(matrix[2] or matrix[1]), int(matrix[1])) if matrix else None

    @property
    def element(self) -> Callable[[float], float]:
        return bool if self.type[0] == "b" else int if self.type[0] in "iu" else float

    @property
    def default(self) -> float | tuple[float, ...] | None:
        """What a scalar or a vector holds until it is set, if that is plain to see."""
        if self.shape is None or len(self.shape) > 1 or self.count != 0:
            return None
        text = re.sub(r"\s", "", self.initial).removeprefix(f"{self.type}(").removesuffix(")") or "0"
        parts = [{"true": "1", "false": "0"}.get(part, part.rstrip("fu")) for part in text.split(",")]
        length = self.shape[0] if self.shape else 1
        if len(parts) not in (1, length) or not all(re.fullmatch(_NUMBER, part) for part in parts):
            return None
        values = [self.element(max(-1e38, min(float(part), 1e38))) for part in parts]
        return tuple(values * (length // len(values))) if self.shape else values[0]


@dataclass(frozen=True, eq=False)
class ShaderText:
    """One stage, with its includes in place. Both sides of each `#if` are seen."""

    name: str
    lines: tuple[Line, ...]
    images: tuple[tuple[str, str], ...] = ()  # the files that `// @image SAMPLER FILE` lines name

    @cached_property
    def code(self) -> str:
        return "\n".join(line.code for line in self.lines)

    @cached_property
    def statements(self) -> str:
        """The code without its directives."""
        return "\n".join(line.code for line in self.lines if not line.code.lstrip().startswith("#"))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.code))

    @cached_property
    def version(self) -> int | None:
        found = re.search(r"^[ \t]*#\s*version\s+(\d{3})\b", self.code, re.M)
        return int(found[1]) if found else None

    @cached_property
    def uniforms(self) -> dict[str, Declaration]:
        return self.declared("uniform")

    def defines(self, name: str) -> bool:
        """Whether it has a variable or a function of this name."""
        types = r"void|float|int|bool|[iub]?vec[234]|mat[234]|sampler\w+"
        return name in self.words and bool(re.search(rf"\b(?:{types})\s+{name}\b", self.code))

    def declared(self, qualifier: str) -> dict[str, Declaration]:
        """The global variables that have a qualifier, which is a regular expression."""
        found: dict[str, Declaration] = {}
        opening = rf"\s*(?:layout\s*\([^()]*\)\s*)?(?:\w+\s+){{0,2}}?(?:{qualifier})\s+{PRECISION}(\w+)\b"
        for statement in re.findall(r"([^;{}]*)[;{}]", self.statements + ";"):
            if not (start := re.match(rf"{opening}\s*(\[[^\]]*\])?", statement)):
                continue
            for part in between_commas(statement[start.end() :]):
                if variable := re.fullmatch(r"(\w+)\s*+(\[[^\]]*\])?\s*(?:=(.*))?", part.strip(), re.S):
                    name, brackets = variable[1], variable[2] or start[2]
                    length = re.fullmatch(r"\[\s*(\d{1,9})\s*\]", brackets or "[0]")
                    new = Declaration(name, start[1], int(length[1]) if length else None, variable[3] or "")
                    found[name] = _either(found.get(name, new), new)
        return found


def _either(a: Declaration, b: Declaration) -> Declaration:
    """What is known of a name that is declared on both sides of an `#if`."""
    if a == b:
        return a
    return Declaration(
        a.name, a.type if a.type == b.type else "?", a.count if a.count == b.count else None, "?"
    )


def between_commas(text: str) -> Iterator[str]:
    """The parts of a list. A comma inside brackets does not count."""
    depth = start = 0
    for mark in re.finditer(r"[(),]", text):
        depth += {"(": 1, ")": -1, ",": 0}[mark[0]]
        if mark[0] == "," and not depth:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]
