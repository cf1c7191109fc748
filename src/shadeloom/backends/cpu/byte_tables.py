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
FEWEST_PIXELS = 4096  # below this, drawing the table costs more than it saves


def channels_alike(
    kernel: Kernel, formats: tuple[PixelFormat, ...], out: PixelFormat, target: Target
) -> bool | None:
    """None unless a table of image 0 will do. Otherwise, whether one curve serves for r, g and b."""
    whole = out.offsets is not None and not out.clipped
    if not (
        target.has("avx512vbmi")
        and formats[:1] == (out,)
        and out.dtype == "uint8"
        and whole
        and out.channels > 2
    ):
        return None
    curves = [
        _curve(output, channel) for channel, output in enumerate(kernel.outputs[: out.channels]) if output
    ]
    return None if None in curves else curves[0] is curves[1] is curves[2]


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
def look_up_kernel(format: PixelFormat, alike: bool) -> Compiled:
    """Its places are those of the target, the input, and the 256 texels of the table."""
    assert format.offsets and format.step
    b = Builder("kernel", "ptr %block, ptr %places, i32 %first_row, i32 %end_row")
    out, source, table = (Memory(b, host(), 16, format, block_word(b, place)) for place in range(3))
    step, zero = format.step, constant("i32", 0)
    bytes_of = [0, 0, 0, 3] if alike else [0, 1, 2, 3]
    users: dict[int, list[int]] = {}  # for each byte of a texel whose curve is used, the bytes that use it
    for channel, offset in enumerate(format.offsets):
        users.setdefault(format.offsets[bytes_of[channel]], []).append(offset)
    quarters = {byte: _quarters(b, table, byte) for byte in users}

    def mapped(values: Value, phase: int) -> Value:
        result = values
        for byte, parts in quarters.items():
            low, high = (
                b.call("llvm.x86.avx512.vpermi2var.qi.512", "i8", 64, parts[i], values, parts[i + 1])
                for i in (0, 2)
            )
            found = b.select(b.binary("icmp slt", values, 0), high, low)
            result = b.shuffle(
                [result, found], [i + 64 * ((phase + i) % step in users[byte]) for i in range(64)]
            )
        return result

    length, registers = b.mul(out.width, step), 3 if step == 3 else 1
    with b.counting(Value("i32", 1, "%first_row"), Value("i32", 1, "%end_row")) as (y, _):
        reading, writing = source.rows(y)[0], out.rows(y)[0]
        whole = b.mul(b.binary("udiv", length, 64 * registers), 64 * registers)
        with b.counting(zero, whole, 64 * registers) as (start, _):
            for phase in range(0, 64 * registers, 64):
                at = b.add(start, phase)
                b.store(mapped(b.load("i8", 64, b.offset(reading, at)), phase), b.offset(writing, at))
        for phase in range(0, 64 * registers, 64):
            at = b.add(whole, phase)
            inside = b.binary("icmp slt", b.add(at, sequence(range(64))), length)
            b.store_masked(
                mapped(b.load_masked(b.offset(reading, at), inside), phase), b.offset(writing, at), inside
            )
    return Compiled(b.text(), "kernel")


def _quarters(b: Builder, table: Memory, byte: int) -> list[Value]:
    step = table.texel_bytes
    runs = (b.load("i8", 64 * step, b.offset(table.base, 64 * step * quarter)) for quarter in range(4))
    return [b.shuffle([run], range(byte, 64 * step, step)) for run in runs]
