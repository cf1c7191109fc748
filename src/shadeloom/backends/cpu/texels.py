"""Between texels as they lie in memory and float vectors, one for each channel.

In between they are *words*: for each 32 bits of a texel, a vector with that word of every lane's.
"""

import math

from shadeloom.backends.cpu.builder import Builder, Value, constant
from shadeloom.backends.cpu.target import Target

_ROUNDER = 2.0**23  # adding it leaves a float's nearest integer in its low bits


def words_from_run(b: Builder, run: Value, texel_bytes: int, lanes: int, stride: int = 1) -> list[Value]:
    """From the bytes of texels that lie side by side, taking every `stride`th."""
    pitch = texel_bytes * stride
    if pitch in (1, 2):
        return [b.cast("zext", b.cast("bitcast", run, f"i{8 * pitch}"), "i32")]
    unit = math.gcd(pitch, 4)
    flat, size = b.cast("bitcast", run, f"i{8 * unit}"), 4 * lanes // unit
    registers = [
        b.shuffle([flat], [min(i, flat.lanes - 1) for i in range(at, at + size)])
        for at in range(0, flat.lanes, size)
    ]
    words = []
    for word in range(0, texel_bytes, 4):
        within = [min(byte, texel_bytes - 1) // unit for byte in range(word, word + 4, unit)]
        picks = [lane * pitch // unit + each for lane in range(lanes) for each in within]
        words.append(b.cast("bitcast", _picked(b, registers, picks), "i32"))
    return words


def _runs_from_words(b: Builder, words: list[Value], texel_bytes: int) -> list[Value]:
    """The bytes of the texels side by side, a register at a time."""
    lanes, unit = words[0].lanes, math.gcd(texel_bytes, 4)
    if texel_bytes < 3:
        return [b.cast("bitcast", b.cast("trunc", words[0], f"i{8 * texel_bytes}"), "i8")]
    registers, per_word = [b.cast("bitcast", word, f"i{8 * unit}") for word in words], 4 // unit
    parts = [divmod(i, per_word) for i in range(texel_bytes // unit)]
    picks = [(word * lanes + lane) * per_word + part for lane in range(lanes) for word, part in parts]
    size = lanes * per_word
    return [
        b.cast("bitcast", _picked(b, registers, picks[at : at + size]), "i8")
        for at in range(0, len(picks), size)
    ]


def _picked(b: Builder, registers: list[Value], picks: list[int]) -> Value:
    """Lanes of registers laid end to end. Two at a time, since LLVM does larger shuffles lane by lane."""
    size = registers[0].lanes
    places = [divmod(pick, size) for pick in picks + picks[:1] * (size - len(picks))]
    first, *others = sorted({register for register, _ in places})
    result, kept = registers[first], [lane if register == first else 0 for register, lane in places]
    for other in others:
        mask = [
            size + lane if register == other else old
            for (register, lane), old in zip(places, kept, strict=True)
        ]
        result, kept = b.shuffle([result, registers[other]], mask), list(range(size))
    return b.shuffle([result], kept[: len(picks)])


def words_at(b: Builder, words: list[Value], start: int, size: int) -> list[Value]:
    """The words of the `size` bytes from byte `start` of some others."""
    found = []
    for byte in range(start, start + size, 4):
        index, shift = byte // 4, 8 * (byte % 4)
        word = b.binary("lshr", words[index], shift) if shift else words[index]
        if shift and min(byte + 4, start + size) > 4 * index + 4:
            word = b.binary("or", word, b.binary("shl", words[index + 1], 32 - shift))
        found.append(word)
    return found


def decode(b: Builder, words: list[Value], dtype: str, byte: int, target: Target) -> Value:
    """The element at this byte of a texel. An integer keeps its scale."""
    word = words[byte // 4]
    if dtype == "float32":
        return b.cast("bitcast", word, "float")
    if dtype == "float64":
        low, high = (b.cast("zext", each, "i64") for each in words[byte // 4 : byte // 4 + 2])
        double = b.cast("bitcast", b.binary("or", low, b.binary("shl", high, 32)), "double")
        return b.cast("fptrunc", double, "float")
    bits = b.binary("and", b.binary("lshr", word, 8 * (byte % 4)), 0xFF if dtype == "uint8" else 0xFFFF)
    return _from_half(b, bits, target) if dtype == "float16" else b.cast("sitofp", bits, "float")


def saturates(dtype: str, step: int | None, target: Target) -> bool:
    """Whether `encoded` clamps such texels itself."""
    return dtype == "uint8" and step in (3, 4) and target.has("avx2")


def encoded(b: Builder, elements: dict[int, Value], dtype: str, size: int, target: Target) -> list[Value]:
    """The bytes of texels of this size side by side, from their elements by byte.

    An integer's element is already scaled and, unless this `saturates`, clamped.
    """
    if saturates(dtype, size, target):
        return [_packed(b, elements, size)]
    words: dict[int, Value] = {}
    for byte, value in elements.items():
        _encode(b, words, dtype, byte, value, target)
    blank = constant("i32", 0, target.lanes)
    return _runs_from_words(b, [words.get(i, blank) for i in range(-(-size // 4))], size)


def _packed(b: Builder, elements: dict[int, Value], size: int) -> Value:
    """x86 narrows with saturation, four lanes at a time. NaN converts to the least integer, and so to 0."""
    lanes = next(iter(elements.values())).lanes
    pack = "llvm.x86.avx512.pack{}.512" if lanes == 16 else "llvm.x86.avx2.pack{}"

    def rounded(value: Value) -> Value:
        value = b.select(b.binary("fcmp ogt", value, 255), 255, value)  # or a huge one would convert so too
        if lanes == 8:
            return b.call("llvm.x86.avx.cvt.ps2dq.256", "i32", 8, value)
        unmasked = constant("i32", 0, 16), constant("i16", -1), constant("i32", 4)
        return b.call("llvm.x86.avx512.mask.cvtps2dq.512", "i32", 16, value, *unmasked)

    whole = [*map(rounded, elements.values())] * 4
    pairs = (b.call(pack.format("ssdw"), "i16", 2 * lanes, *whole[i : i + 2]) for i in (0, 2))
    packed = b.call(pack.format("uswb"), "i8", 4 * lanes, *pairs)
    order = {byte: index for index, byte in enumerate(elements)}
    picks = (
        lane // 4 * 16 + order.get(byte, 0) * 4 + lane % 4 for lane in range(lanes) for byte in range(size)
    )
    return b.shuffle([packed], picks)


def _encode(b: Builder, words: dict[int, Value], dtype: str, byte: int, value: Value, target: Target) -> None:
    index = byte // 4
    if dtype == "float64":
        bits = b.cast("bitcast", b.cast("fpext", value, "double"), "i64")
        words[index], words[index + 1] = (
            b.cast("trunc", b.binary("lshr", bits, by), "i32") for by in (0, 32)
        )
        return
    if dtype == "float32":
        bits = b.cast("bitcast", value, "i32")
    elif dtype == "float16":
        bits = _to_half(b, value, target)
    else:
        bits = b.cast("bitcast", b.binary("fadd contract", value, _ROUNDER), "i32")
        if byte % 4 == 0:  # any shift pushes the exponent out
            bits = b.binary("and", bits, 0xFFFF)
    if byte % 4:
        bits = b.binary("shl", bits, 8 * (byte % 4))
    words[index] = b.binary("or", words[index], bits) if index in words else bits


# Without F16C, halves are converted with integers: LLVM would call a function that does not exist.


def _from_half(b: Builder, bits: Value, target: Target) -> Value:
    if target.converts_halves:
        return b.cast("fpext", b.cast("bitcast", b.cast("trunc", bits, "i16"), "half"), "float")
    size = b.binary("and", bits, 0x7FFF)
    rebias = b.select(b.binary("icmp sge", size, 0x7C00), constant("i32", 224 << 23), 112 << 23)
    normal = b.add(b.binary("shl", size, 13), rebias)
    tiny = b.cast("bitcast", b.binary("fmul", b.cast("sitofp", size, "float"), 2.0**-24), "i32")
    unsigned = b.select(b.binary("icmp slt", size, 0x400), tiny, normal)
    return b.cast(
        "bitcast", b.binary("or", unsigned, b.binary("shl", b.binary("lshr", bits, 15), 31)), "float"
    )


def _to_half(b: Builder, value: Value, target: Target) -> Value:
    if target.converts_halves:
        return b.cast("zext", b.cast("bitcast", b.cast("fptrunc", value, "half"), "i16"), "i32")
    bits = b.cast("bitcast", value, "i32")
    size = b.binary("and", bits, 0x7FFFFFFF)
    to_even = b.binary("and", b.binary("lshr", size, 13), 1)
    normal = b.intrinsic(
        "smin", b.binary("ashr", b.add(b.add(size, 0xFFF - (112 << 23)), to_even), 13), 0x7C00
    )
    tiny = b.binary(
        "sub", b.cast("bitcast", b.binary("fadd", b.intrinsic("fabs", value), 0.5), "i32"), 0x3F000000
    )
    unsigned = b.select(b.binary("icmp slt", size, 113 << 23), tiny, normal)
    unsigned = b.select(b.binary("icmp sgt", size, 0x7F800000), 0x7E00, unsigned)
    return b.binary("or", unsigned, b.binary("and", b.binary("lshr", bits, 16), 0x8000))
