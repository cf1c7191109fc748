"""Loading a few bytes from a different place for each lane."""

from collections.abc import Iterator, Sequence

from shadeloom.backends.cpu import texels
from shadeloom.backends.cpu.builder import Builder, Value, constant, sequence
from shadeloom.backends.cpu.memory import Memory
from shadeloom.backends.cpu.stages import Stages

_ROWS_AHEAD = 8

# Copies each lane's bytes, short of the buffer's end, to where reading too many does no harm.
_RESCUE = """
define private void @rescue(ptr %to, ptr %base, ptr %offsets, i64 %end, i64 %size, i64 %total)
    noinline cold nounwind {
entry:
  br label %copy
copy:
  %i = phi i64 [0, %entry], [%next, %copy]
  %lane = udiv i64 %i, %size
  %byte = urem i64 %i, %size
  %slot = getelementptr i64, ptr %offsets, i64 %lane
  %start = load i64, ptr %slot
  %wanted = add i64 %start, %byte
  %inside = icmp slt i64 %wanted, %end
  %offset = select i1 %inside, i64 %wanted, i64 %start
  %from = getelementptr i8, ptr %base, i64 %offset
  %value = load i8, ptr %from
  %into = getelementptr i8, ptr %to, i64 %i
  store i8 %value, ptr %into
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %total
  br i1 %more, label %copy, label %done
done:
  ret void
}"""


class Gather:
    """`size` bytes at each lane's offset, in each plane. With stages, it loads in a later one."""

    def __init__(self, image: Memory, offsets: Value, size: int, stages: Stages | None) -> None:
        self.image, self.size, self.stages = image, size, stages
        # The gather instruction is short, which suits a rare path; plain loads overlap far better.
        self.loaded = -(-size // 16) * 16 if stages or size > 8 else 4 if size <= 4 else 8
        b, format = image.b, image.format
        # Each is some bases, and the offsets that they share.
        if format.padded or (self.loaded <= image.texel_bytes and not format.clipped):
            self.places = [([b.offset(image.base, plane) for plane in image.planes], offsets)]
        else:
            safe = (self._within_buffer(b.add(offsets, plane)) for plane in image.planes)
            self.places = [([base], own) for base, own in safe]

    def load(self) -> list[list[Value]]:
        load = self._by_instruction if self.loaded <= 8 else self._by_lane
        return [words[: -(-self.size // 4)] for place in self.places for words in load(*place)]

    def _by_instruction(self, bases: list[Value], offsets: Value) -> Iterator[list[Value]]:
        b, lanes, element = self.image.b, self.image.lanes, f"i{8 * self.loaded}"
        everything, nothing = constant("i1", 1, lanes), constant(element, 0, lanes)
        for addresses in (b.offset(base, offsets) for base in bases):
            name = f"llvm.masked.gather.{nothing.suffix}.{addresses.suffix}"
            found = b.call(name, element, lanes, addresses, constant("i32", 1), everything, nothing)
            yield texels.words_from_run(b, found, self.loaded, lanes)

    def _by_lane(self, bases: list[Value], offsets: Value) -> list[list[Value]]:
        b, lanes = self.image.b, self.image.lanes
        if self.stages:
            bases, spilled = list(map(self.stages.get, bases)), self.stages.address_of(offsets)
        else:
            spilled = b.scratch(offsets.size)
            b.store(offsets, spilled)
        if self.stages and not self.image.is_table:  # the processor's own prefetcher cannot follow a warp
            ahead = b.add(b.load(offsets.element, 1, spilled), b.mul(self.image.pitch, _ROWS_AHEAD))
            for base in bases:
                b.prefetch(b.offset(base, ahead))
        parts = [(base, at) for base in bases for at in range(0, self.loaded, 16)]
        rows: list[list[Value]] = []
        for row in range(4):  # a few lanes at a time, or their offsets spill
            # Reloading an offset is cheaper than extracting it; volatile keeps LLVM from doing that.
            places = (b.offset(spilled, lane * offsets.size // lanes) for lane in range(row, lanes, 4))
            own = [b.load(offsets.element, 1, each, volatile=True) for each in places]
            quads = (
                [b.load("i32", 4, b.offset(b.offset(base, each), at)) for each in own] for base, at in parts
            )
            rows.append(list(map(b.join, quads)))
        words = [word for part in zip(*rows, strict=True) for word in _transposed(b, part)]
        return [words[at : at + self.loaded // 4] for at in range(0, len(words), self.loaded // 4)]

    def _within_buffer(self, offsets: Value) -> tuple[Value, Value]:
        """A base and offsets at which a whole load is safe, even for the buffer's last texel."""
        image, b, size = self.image, self.image.b, self.loaded
        total = image.lanes * size
        base, safe = b.variable(image.base), b.variable(offsets)
        with b.block() as done:
            with b.block(then=done) as near_end:
                fits = b.binary("icmp sle", offsets, b.add(image.end, -size))
                b.leave_unless(b.reduce("and", fits), near_end, likely=True)
            copies = self.stages.slot(self.stages.array(total), total) if self.stages else b.scratch(total)
            spilled, end = b.scratch(image.lanes * 8), b.cast("sext", image.end, "i64")
            b.store(b.cast("sext", offsets, "i64"), spilled)
            b.declarations[_RESCUE] = None
            b.do(f"call void @rescue({copies}, {image.base}, {spilled}, {end}, i64 {size}, i64 {total})")
            b.set(base, copies)
            b.set(safe, b.cast("sext", sequence(range(0, total, size)), image.offset_type))
        return b.get(base), b.get(safe)


def _transposed(b: Builder, rows: Sequence[Value]) -> list[Value]:
    """Row i has four words each of lanes i, i + 4... This gives a vector for each word."""
    lanes = rows[0].lanes

    def unpack(pair: Sequence[Value], picks: tuple[int, ...]) -> Value:
        return b.shuffle(
            pair, [group + p % 4 + p // 4 * lanes for group in range(0, lanes, 4) for p in picks]
        )

    low, high = ([unpack(rows[i : i + 2], picks) for i in (0, 2)] for picks in ((0, 4, 1, 5), (2, 6, 3, 7)))
    return [unpack(pair, picks) for pair in (low, high) for picks in ((0, 1, 4, 5), (2, 3, 6, 7))]
