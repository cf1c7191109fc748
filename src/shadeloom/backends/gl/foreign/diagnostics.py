"""Linking users' shaders, with the driver's complaints put in terms of their own files."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from shadeloom.backends.gl.device import Device
from shadeloom.backends.gl.programs import Program
from shadeloom.errors import BackendError, BadFileError, Error
from shadeloom.formats.files import quoted
from shadeloom.formats.glsl import Line

_MOST_SHOWN = 5
_PLACES = (
    r"\d+:(\d+)\(\d+\): (?:preprocessor )?error:",  # Mesa: "0:12(3): error: ..."
    r"\d+\((\d+)\) : (?:fatal )?error \w*:",  # NVIDIA: "0(12) : error C0000: ..."
    r"ERROR: \d+:(\d+):",  # AMD, Apple and Intel: "ERROR: 0:12: ..."
)
_COMPLAINT = rf"^(?:{'|'.join(_PLACES)}) *(.*)"


class Code:
    """Two stages. The driver's line numbers are places in these lists, whatever `#if` skips."""

    def __init__(self, name: str, vertex: Sequence[Line], fragment: Sequence[Line]) -> None:
        self.name, self._lines = name, (_renumbered(vertex), _renumbered(fragment))
        self.vertex, self.fragment = ("".join(f"{line.code}\n" for line in each) for each in self._lines)

    def link(self, device: Device) -> Program:
        try:
            return device.program(self.vertex, self.fragment)
        except BackendError as error:
            raise self.explain(str(error)) from None

    def explain(self, log: str) -> Error:
        of_vertices = "vertex_shader" in log or "Vertex info" in log  # moderngl's title, or NVIDIA's linker's
        found = list(islice(_complaints(log, self._lines[not of_vertices]), 100))
        for line, _ in found:
            if line.refusal:
                return type(line.refusal)(*line.refusal.args)
        if not found:
            reason = " ".join(log.rpartition("===\n")[2].split())
            return BadFileError(f"{quoted(self.name)} does not link: {_theirs(reason)}")
        first: dict[Line, str] = {}
        for line, problem in found:
            first.setdefault(line, _theirs(problem))
        told = [
            line.describe(problem)
            if line.file
            else f"{quoted(self.name)}: {problem}, in the added {line.text!r}"
            for line, problem in first.items()
        ]
        return BadFileError("\n".join(told[:_MOST_SHOWN]))


def _renumbered(lines: Sequence[Line]) -> list[Line]:
    """Mesa counts a macro's call as one line however many it spans, so it is told the count after each."""
    result: list[Line] = []
    depth = 0
    for line in lines:
        result.append(line)
        if line.file and not line.code.lstrip().startswith("#"):
            before, depth = depth, max(0, depth + line.code.count("(") - line.code.count(")"))
            if before and not depth:
                result.append(Line(f"#line {len(result) + 2}"))
    return result


def _complaints(log: str, lines: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    for found in re.finditer(_COMPLAINT, log, re.M):
        number = int(found[1] or found[2] or found[3])
        if lines and number:
            # A missing brace shows only in the lines that we add after the user's last.
            own = [line for line in lines[:number] if line.file and not line.code.startswith("#extension")]
            is_past = own and not any(line.file for line in lines[number - 1 :])
            unfinished = is_past and "syntax" in found[4].lower()
            yield (
                (own or lines[:number])[-1],
                "the text ends too soon; is a } missing?" if unfinished else found[4],
            )


def _theirs(message: str) -> str:
    return re.sub(r"\bsl_", "", message).strip()
