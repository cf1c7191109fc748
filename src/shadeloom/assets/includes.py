"""Reading a shader, with each `#include` replaced by its file."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from shadeloom.assets.places import Entry, inside
from shadeloom.assets.search import EFFECTS
from shadeloom.errors import BadFileError, BadValueError, Error, MissingFileError
from shadeloom.formats.files import quoted
from shadeloom.formats.glsl import Line, ShaderText, code_lines

MAX_TEXT = 2_000_000
MAX_INCLUDES = 1000
MAX_DEPTH = 32
MAX_UNIFORMS = 1024

Find = Callable[[str], Entry | None]


def text_of(entry: Entry) -> str:
    return entry.read(MAX_TEXT).decode("utf-8-sig", errors="replace")


def with_includes(text: str, title: str, name: str, find: Find) -> ShaderText:
    """`name` is the text's place on the search path, and `title` is what messages call it."""
    lines = tuple(_Includer(find).lines(text, title, (name,), None, certain=True))
    images = re.findall(r"^// @image (\w+) (.+)", text, re.M)
    shader = ShaderText(title, lines, tuple((sampler, file.strip()) for sampler, file in images))
    if len(shader.uniforms) > MAX_UNIFORMS:
        raise BadFileError(f"{quoted(title)} has more than {MAX_UNIFORMS:,} uniforms; put them in arrays")
    return shader


class _Includer:
    def __init__(self, find: Find) -> None:
        self.find = find
        self.length = self.count = 0
        self.once: dict[str, str] = {}  # the macro that guards each file that says `#pragma once`
        self.guards: dict[str, str] = {}

    def lines(
        self, text: str, title: str, chain: tuple[str, ...], at: Line | None, *, certain: bool
    ) -> Iterator[Line]:
        """`certain` says that no `#if` surrounds the text, so a bad include need not wait for the driver."""
        self.length, self.count = self.length + len(text), self.count + 1
        if self.length > MAX_TEXT or self.count > MAX_INCLUDES or len(chain) > MAX_DEPTH:
            limits = f"{MAX_TEXT:,} characters, {MAX_INCLUDES:,} includes, nested {MAX_DEPTH} deep"
            raise BadFileError(
                f"{quoted(title)} takes the shader past its limits ({limits}); make it smaller"
            )
        lines, depth = list(code_lines(text, title, at)), 0
        own = [line for line in lines if not re.fullmatch(r"\s*#\s*pragma\s+once", line.code)]
        if len(own) < len(lines):
            guard = self.once.setdefault(chain[-1], f"sl_once_{len(self.once)}")
            own = [Line(f"#ifndef {guard}"), Line(f"#define {guard}"), *own, Line("#endif")]
        opening = "\n".join(line.code for line in own[:2])
        if guarded := re.match(r"\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+\1\b", opening):
            self.guards[chain[-1]] = guarded[1]
        for line in own:
            directive = re.match(r"\s*#\s*(if|endif|include\b)", line.code)
            if not directive or directive[1] != "include":
                depth += {"if": 1, "endif": -1}[directive[1]] if directive else 0
                yield line
            else:
                yield from self._included(line, chain, certain=certain and not depth)

    def _included(self, line: Line, chain: tuple[str, ...], *, certain: bool) -> Iterator[Line]:
        try:
            entry = self._named_by(line, chain[-1])
            if entry.name in chain and entry.name in self.guards:
                return
            if entry.name in chain:
                cycle = " -> ".join(map(quoted, (*chain[chain.index(entry.name) :], entry.name)))
                raise BadFileError(f"the includes form a cycle ({cycle}); remove one, or add #pragma once")
            text = text_of(entry)
        except Error as error:
            refusal = type(error)(line.describe(str(error)))
            if certain:
                raise refusal from None
            yield line._replace(code="#error", refusal=refusal)
        else:
            yield from self.lines(text, entry.origin, (*chain, entry.name), line, certain=certain)

    def _named_by(self, line: Line, includer: str) -> Entry:
        named = re.fullmatch(r'\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)\s*;?', line.code)
        if not named:
            raise BadFileError('an include is written #include "file"')
        name = named[1] or named[2]
        places = [inside(name, includer.rpartition("/")[0])]
        with suppress(BadValueError):  # one that starts with .. can only be relative to its includer
            places += [inside(name), inside(name, EFFECTS)]
        for place in places:
            if entry := self.find(place):
                return entry
        raise MissingFileError(
            f"there is no {quoted(name)} to include; put it beside the shader or in the assets"
        )
