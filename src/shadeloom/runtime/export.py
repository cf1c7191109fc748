"""A look of one pass as standalone GLSL, with files beside it for its images and large tables."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import numpy as np

from shadeloom import lang
from shadeloom.backends.gl.branches import without_shortcuts
from shadeloom.backends.gl.glsl import component_order
from shadeloom.backends.gl.readable.document import Document, Input, Setting, Target
from shadeloom.compiler.plan import make_plan
from shadeloom.errors import BadValueError, suggest
from shadeloom.formats.dialects import CHANNELS
from shadeloom.formats.files import StrPath, as_path, check_target, replacing
from shadeloom.formats.images import save_image
from shadeloom.formats.pixels import Pixels
from shadeloom.frames.view import View, packed_format
from shadeloom.ir import Node, Op, const, rewrite, walk
from shadeloom.lang.pixel import FIRST_PARAMETER
from shadeloom.runtime import tracing
from shadeloom.runtime.binding import Binding

MAX_INLINE_ENTRIES = 512  # drivers keep a constant array among the uniforms, which are few
_LONGEST_COMMENT = 200


def export_glsl(
    look: Any, path: StrPath, *, target: Target = "shadertoy", overwrite: bool = True
) -> list[Path]:
    """Write a look of one pass as a fragment shader, for Shadertoy or in plain GLSL 330.

    Maps and large LUTs become images beside it. Returns the files written, the shader first.
    """
    if target not in get_args(Target):
        raise BadValueError(f"there is no target={target!r}; {suggest(str(target), get_args(Target))}")
    file = as_path(path)
    check_target(file, overwrite=overwrite)
    export = _Export(look, target, re.sub(r"[^\w.-]", "_", file.stem, flags=re.ASCII))
    with contextlib.ExitStack() as drafts:
        draft = drafts.enter_context(replacing(file, overwrite=overwrite))  # it takes its place last
        draft.write_text(export.text, encoding="ascii")
        for name, pixels in export.files.items():
            save_image(pixels, drafts.enter_context(replacing(file.with_name(name), overwrite=overwrite)))
    return [file, *map(file.with_name, export.files)]


def _comment(text: str) -> str:
    """One line of ASCII that cannot run on into the next."""
    line = text.encode("unicode_escape").decode().replace("\\", "/")
    return line if len(line) <= _LONGEST_COMMENT else line[:_LONGEST_COMMENT] + "..."


def _cannot(reason: str) -> BadValueError:
    return BadValueError(f"cannot export the look: {reason}")


class _Steps:
    """Traces like the look, and notes the image that each of its effects gives."""

    enabled = True

    def __init__(self, look: Any) -> None:
        self.look, self.parts = look, [each for each in look if each.enabled and look.enabled]
        self.images: list[Node] = []

    def _traced(self, feed: tracing.LiveFeed) -> _Steps:
        self.traced = [feed.effect(part) for part in self.parts]
        return self

    def build(self, source: lang.Image) -> lang.Image:
        self.frame = source
        for part in self.traced:
            source = part.build(source)
            self.images.append(source.node)
        return source


class _Export:
    def __init__(self, look: Any, target: Target, stem: str) -> None:
        self.stem, self.files = stem, dict[str, Pixels]()
        self.document = Document(target, _comment(repr(look)))
        self._taken: set[str] = set()
        self._constants: dict[int, Node] = {}
        self._effects = {id(each._held): (self._name(type(each).__name__), each) for each in look._nested()}

        binding, steps = Binding(look), _Steps(look)
        count = self._name_numbers(binding)
        sources = [
            (self._title(*cell), each) for cell in binding.sourced for each in cell[0][cell[1]].sources
        ]
        formats = [packed_format("float32", 4), *(each.view(0.0).format for _, each in sources)]
        feed = tracing.LiveFeed(count, formats, normalized=True)
        traced = tracing.trace(steps, feed)
        self._check(traced, steps, len(feed.formats))

        sources += [("table", each) for each in feed.extra_sources]
        read = {node.attr for node in walk([traced], lambda node: node.args) if node.op is Op.INPUT}
        self._name_inputs([(title, each.view(0.0)) for title, each in sources], read, FIRST_PARAMETER + count)
        roots = [without_shortcuts(each) for each in (traced, *steps.images)]
        renewed = rewrite(roots, self._folded, lambda node: node.args)
        for part, image in zip(steps.parts, roots[1:], strict=True):
            name = f"apply_{self._effects[id(part._held)][0]}"
            self.document.functions.setdefault(renewed[image], (self._name(name), _comment(repr(part))))
        result, last = renewed[roots[0]], renewed[roots[-1]]
        self.text = self.document.text(last if _is_copy(result, last) else result)

    def _name(self, wanted: str) -> str:
        """An identifier that nothing else has."""
        words = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", wanted)
        base = "_".join(words).lower() if words and words[0] not in ("gl", "Gl") else "effect"
        numbered = (base + (f"{number}" if number > 1 else "") for number in range(1, len(self._taken) + 2))
        self._taken.add(name := next(each for each in numbered if each not in self._taken))
        return name

    def _title(self, store: dict[str, Any], parameter: str) -> str:
        return f"{self._effects[id(store)][0]}_{parameter}"

    def _name_numbers(self, binding: Binding) -> int:
        """A parameter keeps its name. The numbers that describe a table are folded in."""
        parameters, index = self.document.parameters, FIRST_PARAMETER
        parameters[0] = "iTime" if self.document.target == "shadertoy" else "time"
        parameters |= {1: "size.x", 2: "size.y"}
        for store, name in binding.numeric:
            held, parameter = store[name], self._effects[id(store)][1].parameters[name]
            if held.numbers_at:
                raise _cannot(f"{parameter.role} changes from frame to frame; give it a fixed value")
            if held.sources or len(held.numbers) > 4 or len(set(map(type, held.numbers))) > 1:
                self._constants |= {index + at: const(number) for at, number in enumerate(held.numbers)}
            else:
                setting = Setting(
                    self._name(self._title(store, name)), list(held.numbers), _comment(parameter.doc)
                )
                self.document.settings.append(setting)
                lanes = [f".{letter}" for letter in "xyzw"] if held.numbers[1:] else [""]
                parameters |= {index + at: setting.name + lanes[at] for at in range(len(held.numbers))}
            index += len(held.numbers)
        return index - FIRST_PARAMETER

    def _check(self, result: Node, steps: _Steps, inputs: int) -> None:
        if any(node.op is Op.GLSL for node in walk([result], lambda node: node.args)):
            raise _cannot("it holds a Glsl effect, whose text is a shader already; export the other effects")
        for part, image in zip(steps.parts, steps.images, strict=True):
            name = type(part).__name__
            if image.op is not Op.INPUT and len(make_plan(without_shortcuts(image), inputs).passes) > 1:
                raise _cannot(
                    f"it needs more than one pass from {name} on, and a shader is a single pass; remove "
                    f"{name}, or if it only moves pixels, put it first or export it by itself"
                )
        if result.args[:2] != steps.frame.dimensions.nodes:
            raise _cannot("it changes the frame's size, which a shader cannot; remove the effect that scales")

    def _name_inputs(self, views: list[tuple[str, View]], read: set[int], first_size: int) -> None:
        document, is_toy = self.document, self.document.target == "shadertoy"
        channels: Iterator[str] = iter(CHANNELS)
        document.inputs[0] = Input(next(channels) if is_toy else "frame")
        document.parameters |= {first_size: "size.x", first_size + 1: "size.y"}
        for slot, (title, view) in enumerate(views, 1):
            size = first_size + 2 * slot, first_size + 2 * slot + 1
            name, is_table = self._name(title), view.format.padded
            if is_table or slot not in read:
                self._constants |= dict(zip(size, map(const, view.size), strict=True))
            if slot not in read:
                continue
            if view.format.on_gpu:
                raise _cannot(f"{name} is on the GPU; give it an array or a file")
            pixels = view.as_array()[..., component_order(view.format)]
            if is_table and view.size[0] <= MAX_INLINE_ENTRIES:
                document.inputs[slot] = Input(name, 4, view.size[0], pixels[0].tolist())
                continue
            if not (sampler := next(channels, "") if is_toy else name):
                raise _cannot("it reads more than Shadertoy's four images; export it with --target 330")
            file = self._stored(name, _as_square(pixels[0]) if is_table else pixels)
            document.inputs[slot] = Input(sampler, view.format.channels, view.size[0], file=file)
            document.parameters |= {
                size[0]: f"textureSize({sampler}, 0).x",
                size[1]: f"textureSize({sampler}, 0).y",
            }

    def _stored(self, name: str, pixels: Pixels) -> str:
        fits = pixels.dtype.kind == "u" or bool(((pixels >= 0) & (pixels <= 1)).all())
        file = f"{self.stem}.{name}.{'png' if fits else 'tif'}"
        self.files[file] = pixels
        return file

    def _folded(self, node: Node) -> Node | None:
        return self._constants.get(node.attr) if node.op is Op.PARAM else None


def _is_copy(result: Node, image: Node) -> bool:
    """Tracing ends with a step that reads the last effect's image, and that nearly always changes nothing."""

    def original(channel: Node) -> Node:
        is_read = channel.op is Op.PICK and channel.args[0].op is Op.HERE and channel.args[0].args[0] is image
        return image.args[2 + channel.attr] if is_read else channel

    return image.op is Op.IMAGE and tuple(map(original, result.args[2:])) == image.args[2:]


def _as_square(entries: Pixels) -> Pixels:
    side = math.isqrt(len(entries) - 1) + 1
    return (
        np.resize(entries, (side, side, 4))
        if entries[:, 3].any()
        else np.resize(entries[:, :3], (side, side, 3))
    )
