"""Work on each 8-bit channel alone, as an exact table.

The pass's own kernel draws a ramp of all 256 values, and that result is then looked up for each byte.
With AVX-512 VBMI a table fits in four registers, and 64 bytes take three instructions.
"""

from functools import cache

from shadeloom.backends.cpu.builder import Builder, Value, constant, sequence
from shadeloom.backends.cpu.memory import Memory, block_word
from shadeloom.backends.cpu.target import Compiled, Target, host
from shadeloom.compiler.plan import Kernel
from shadeloom.compiler.pruning import pruned
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, make, rewrite, walk

_VALUE = make(Op.VARYING)
_TEXELS = 16  # at a time
FEWEST_PIXELS = 4096  # below this, drawing the table costs more than it saves


def channels_alike(
    kernel: Kernel, formats: tuple[PixelFormat, ...], out: PixelFormat, target: Target
) -> bool | None:
    """None unless a table of image 0 will do. Otherwise, whether one curve serves for r, g and b."""
    if not (target.has("avx512vbmi") and formats and _is_packed(formats[0]) and _is_packed(out)):
        return None
    curves = [
        _curve(output, channel) for channel, output in enumerate(kernel.outputs[: out.channels]) if output
    ]
    return None if None in curves else curves[0] is curves[1] is curves[2]


def _is_packed(format: PixelFormat) -> bool:
    return format.dtype == "uint8" and format.channels > 2 and format.offsets is not None


def _curve(output: Node, channel: int) -> Node | None:
    """The output as a function of one nameless value, if it depends only on its own channel."""
    (output,) = pruned([output])  # a branch may give the other channels too
    for node in walk([output]):
        if node.op in (Op.X, Op.Y, Op.FIRST_X, Op.FETCH) or (node.op is Op.HERE and node.args[0].attr != 0):
            return None
        if node.op is Op.PICK and node.args[0].op is Op.HERE and node.attr != channel:
            return None
    return rewrite([output], lambda n: _VALUE if n.op is Op.PICK and n.args[0].op is Op.HERE else None)[
        output
    ]


@cache
def look_up_kernel(format: PixelFormat, out_format: PixelFormat, alike: bool) -> Compiled:
    """Its places are those of the target, the input, and the 256 texels of the table."""
    assert format.offsets and out_format.offsets
    b = Builder("kernel", "ptr %block, ptr %places, i32 %first_row, i32 %end_row")
    out, source, table = (
        Memory(b, host(), _TEXELS, each, block_word(b, place))
        for place, each in enumerate((out_format, format, out_format))
    )
    drawn, given = _bytes_of(out), _bytes_of(source)
    at = {place: byte for byte, place in given.items()}
    picks = [at.get(drawn.get(byte, (0, 0)), 0) for byte in range(64)]
    curve_of = [0, 0, 0, 3] if alike else [0, 1, 2, 3]
    curves = {
        curve: _quarters(b, table, out_format.offsets[curve]) for curve in curve_of[: out_format.channels]
    }

    def masks(texels: Value) -> list[Value]:
        """The bytes of this many texels' channels, and no others."""
        owners = (sequence(each.get(byte, (64,))[0] for byte in range(64)) for each in (given, drawn))
        return [b.binary("icmp slt", each, texels) for each in owners]

    def draw(x: Value, y: Value, read: Value, written: Value | None) -> None:
        result = values = b.shuffle([b.load_masked(source.address(x, y, 0), read)], picks)
        for curve, parts in curves.items():
            low, high = (
                b.call("llvm.x86.avx512.vpermi2var.qi.512", "i8", 64, parts[i], values, parts[i + 1])
                for i in (0, 2)
            )
            found = b.select(b.binary("icmp slt", values, 0), high, low)
            uses = [byte in drawn and curve_of[drawn[byte][1]] == curve for byte in range(64)]
            result = b.shuffle([result, found], [byte + 64 * uses[byte] for byte in range(64)])
        if written:
            b.store_masked(result, out.address(x, y, 0), written)
        else:
            b.store(b.shuffle([result], range(len(drawn))), out.address(x, y, 0))

    whole = b.mul(b.binary("udiv", out.width, _TEXELS), _TEXELS)
    full, ragged = masks(b.intrinsic("smin", out.width, _TEXELS)), masks(b.binary("sub", out.width, whole))
    with b.counting(Value("i32", 1, "%first_row"), Value("i32", 1, "%end_row")) as (y, _):
        for image in (source, out):
            image.rows(y)
        with b.counting(constant("i32", 0), whole, _TEXELS) as (x, _):
            for image in (source, out):
                image.fetch_ahead(x, y)
            draw(x, y, full[0], full[1] if len(drawn) < _TEXELS * out.texel_bytes else None)
        draw(whole, y, *ragged)
    return Compiled(b.text(), "kernel")


def _bytes_of(image: Memory) -> dict[int, tuple[int, int]]:
    """For each byte of a run of texels that holds a channel: which texel, and which channel."""
    return {
        texel * image.texel_bytes + byte: (texel, channel)
        for texel in range(image.lanes)
        for channel, (_, byte) in enumerate(image.places)
    }


def _quarters(b: Builder, table: Memory, byte: int) -> list[Value]:
    step = table.texel_bytes
    runs = (b.load("i8", 64 * step, b.offset(table.base, 64 * step * quarter)) for quarter in range(4))
    return [b.shuffle([run], range(byte, 64 * step, step)) for run in runs]
