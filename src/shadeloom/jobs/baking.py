"""Writing a look that only changes colours as a LUT."""

from typing import Any, Literal, get_args

import numpy as np

from shadeloom.effect import Backend, Effect
from shadeloom.errors import BadValueError, suggest
from shadeloom.formats.cube import MAX_CUBE_SIZE, ColorTable, cube_text, identity_cube
from shadeloom.formats.files import StrPath, as_path, check_target, quoted, replacing
from shadeloom.formats.images import save_image
from shadeloom.formats.lut_image import image_from_cube
from shadeloom.formats.pixels import to_depth
from shadeloom.frames.view import packed_format
from shadeloom.ir import Node, Op, const, walk
from shadeloom.ir.node import operands
from shadeloom.lang.pixel import TIME
from shadeloom.looks import look_from
from shadeloom.runtime import tracing
from shadeloom.runtime.binding import Binding

BakedLayout = Literal["square", "strip", "hald", "strip-flipped", "square-flipped", "hald-flipped"]
Engine = Literal["resolve", "unity", "godot", "gamemaker"]

_ENGINES: dict[str, tuple[BakedLayout | None, int]] = {
    "resolve": (None, 33),
    "unity": ("strip-flipped", 32),
    "godot": ("strip", 33),
    "gamemaker": ("square", 64),
}
_EXTENSIONS = (".cube", ".png", ".tga", ".tif", ".tiff", ".bmp", ".webp")


def bake(
    look: Effect | StrPath,
    path: StrPath,
    *,
    engine: Engine | None = None,
    size: int | None = None,
    layout: BakedLayout | None = None,
    bits: int = 8,
    time: float | None = None,
    backend: Backend = "auto",
    overwrite: bool = False,
) -> None:
    """Write a colour-only look as a `.cube` file or a LUT image, of `size` points a side.

    `engine` picks the size and layout that a program expects. A look that moves needs a `time`.
    """
    look, cannot = look_from(look), f"cannot bake {quoted(path)}"
    extension = as_path(path).suffix.lower()
    for name, given, known in (
        ("extension", extension, _EXTENSIONS),
        ("engine", engine, get_args(Engine)),
        ("layout", layout, get_args(BakedLayout)),
        ("bits", str(bits), ("8", "16") if extension in (".png", ".tif", ".tiff") else ("8",)),
    ):
        if given is not None and given not in known:
            raise BadValueError(f"{cannot}: {name} cannot be {given!r}; {suggest(str(given), known)}")
    if extension == ".cube" and (layout or engine in ("godot", "gamemaker")):
        raise BadValueError(f"{cannot}: {layout or engine} is for a LUT image; write a .png")
    if extension != ".cube" and engine == "resolve":
        raise BadValueError(f"{cannot}: Resolve reads no LUT images; write a .cube")
    usual_layout, usual_size = _ENGINES[engine or ("resolve" if extension == ".cube" else "gamemaker")]
    layout = layout or usual_layout
    if size is None:
        size = 32 if not engine and layout in ("strip", "strip-flipped") else usual_size
    if not (isinstance(size, int) and 2 <= size <= MAX_CUBE_SIZE):
        raise BadValueError(f"{cannot}: size is from 2 to {MAX_CUBE_SIZE} points, not {size!r}")
    check_target(path, overwrite=overwrite)
    for effect in look if look.enabled else ():
        if reason := _obstacle(effect, may_move=time is not None):
            raise BadValueError(f"{cannot}: {type(effect).__name__} {reason}")

    colors = identity_cube(size).reshape(size * size, size, 3)
    cube = look.apply(colors, time=time or 0.0, backend=backend).reshape(size, size, size, 3)
    if not np.isfinite(cube).all():
        raise BadValueError(f"{cannot}: the look gives NaN or infinity for some colours; check its numbers")
    if extension == ".cube":
        with replacing(path, overwrite=overwrite) as draft:
            text = cube_text(ColorTable(cube=cube), as_path(path).stem, number="%.6f")
            draft.write_bytes(text.encode())
    else:
        depth: Any = np.uint8 if bits == 8 else np.uint16
        save_image(to_depth(image_from_cube(cube, str(layout)), depth), path, overwrite=overwrite)


def _obstacle(effect: Effect, *, may_move: bool) -> str | None:
    """Why an effect's result is more than a function of each pixel's colour, told from its graph."""
    only_colors = ", and a LUT holds only colours; take it out of the look"
    if effect.has_state:
        return "remembers earlier frames" + only_colors
    binding = Binding(effect)
    held = [store[name] for store, name in binding.numeric]
    formats = [each.view(0.0).format for store, name in binding.sourced for each in store[name].sources]
    count = sum(len(each.numbers) for each in held)
    # Some effects read their neighbours only where there is alpha; a LUT itself is for opaque colours.
    result, opaque = (
        tracing.trace(
            effect, tracing.LiveFeed(count, [packed_format("float32", n), *formats], normalized=True)
        )
        for n in (4, 3)
    )

    def is_frame(node: Node) -> bool:
        return node.op is Op.INPUT and node.attr == 0

    def here(node: Node) -> tuple[Node, ...]:
        return node.args[2:] if node.op is Op.IMAGE else operands(node)

    def unfetched(node: Node) -> tuple[Node, ...]:
        """An image that is looked up by colour, as a palette's grid is, has positions of its own."""
        return node.args[1:] if node.op is Op.FETCH else here(node)

    nodes = list(walk([result], here))
    for node in nodes:
        if node.op is Op.GLSL:
            return "is GLSL, which may read any pixel" + only_colors
        if node.op is Op.FETCH and any(map(is_frame, walk(node.args[:1], lambda each: each.args))):
            return "reads other pixels" + only_colors
    for node in walk([result], unfetched):
        reads_a_map = node.op is Op.HERE and node.args[0].op is Op.INPUT and not is_frame(node.args[0])
        if reads_a_map or node.op in (Op.X, Op.Y, Op.SPLAT):
            return "depends on where a pixel is" + only_colors
    if opaque.args[5] is not const(1.0):
        return "changes transparency" + only_colors
    if not may_move and (TIME.nodes[0] in nodes or any(each.numbers_at for each in held)):
        return "changes with time; pick a moment with --time or time="
    return None
