"""Reading texels for a vector of pixels, by the cheapest way that their positions allow."""

from collections.abc import Callable, Sequence

from shadeloom.backends.cpu import texels
from shadeloom.backends.cpu.builder import Builder, Value, constant, sequence
from shadeloom.backends.cpu.memory import Memory

# For each texel of a run, for each plane, its words.
Words = list[list[list[Value]]]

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


class Reader(Memory):
    def read(
        self, x: Value, y: Value, count: int, *, first_x: Value | None = None, stride: int = 0
    ) -> list[Value]:
        """Four channels for each of `count` texels from (x, y).

        If lane i's x is `first_x + stride * i`, say so: that is a plain load wherever it is inside.
        """
        b = self.b
        y = b.clamp(y, self.last_y)
        if x.lanes == y.lanes == 1:
            return [each for i in range(count) for each in self._one(b.clamp(b.add(x, i), self.last_x), y)]
        if y.lanes > 1 or self.format.step is None:
            words = self._gathered(x, y, count)
        elif first_x is not None and 1 <= stride <= 4:
            inside = self.holds(first_x, stride * self.lanes + count - 1)
            words = self._either(
                inside,
                lambda: [self._run(b.add(first_x, i), y, stride) for i in range(count)],
                lambda: self._gathered(x, y, count),
            )
        else:
            words = self._windowed(x, y, count)
        return [each for texel in words for each in self._decoded(texel)]

    def read_here(self, first_x: Value, y: Value) -> list[Value]:
        if self.format.padded:  # one of ours, of this pass's size, or a stand-in that no lane will use
            inside = self.b.clamp(first_x, self.last_x), self.b.clamp(y, self.last_y)
            return self._decoded(self._run(*inside))
        x = self.b.add(first_x, sequence(range(self.lanes)))
        return self.read(x, y, 1, first_x=first_x, stride=1)

    def look_up(self, index: Value) -> list[Value]:
        b, zero = self.b, constant("i32", 0)
        index = b.intrinsic("umin", b.intrinsic("smax", index, 0), self.last_x)
        if index.lanes == 1:
            return self._one(index, zero)
        return self._decoded([self._gather(self.offset(index, zero), self.texel_bytes)])

    def _decoded(self, planes: list[list[Value]]) -> list[Value]:
        channels = [
            texels.decode(self.b, planes[plane], self.format.dtype, byte) for plane, byte in self.places
        ]
        return (channels * 4)[:4]

    def _one(self, x: Value, y: Value) -> list[Value]:
        b, item = self.b, self.format.itemsize
        channels = []
        for plane, byte in self.places:
            at = b.offset(self.address(x, y, plane), byte)
            parts = [b.load(f"i{8 * min(item, 4)}", 1, b.offset(at, start)) for start in range(0, item, 4)]
            channels.append(
                texels.decode(b, [b.cast("zext", part, "i32") for part in parts], self.format.dtype, 0)
            )
        return (channels * 4)[:4]

    def _run(self, x: Value, y: Value, stride: int = 1) -> list[list[Value]]:
        b, size = self.b, self.texel_bytes
        runs = (
            b.load("i8", self.lanes * stride * size, self.address(x, y, p)) for p in range(len(self.planes))
        )
        return [texels.words_from_run(b, run, size, self.lanes, stride) for run in runs]

    def _either(self, condition: Value, usual: Callable[[], Words], rare: Callable[[], Words]) -> Words:
        b, zero = self.b, constant("i32", 0, self.lanes)
        with b.block() as done:
            with b.block(then=done) as otherwise:
                b.leave_unless(condition, otherwise, likely=True)
                shape = usual()
                variables = [
                    [[b.variable(b.spread(word, zero.lanes)) for word in p] for p in t] for t in shape
                ]
            for texel, found in zip(variables, rare(), strict=True):
                for plane, words in zip(texel, found, strict=True):
                    for variable, word in zip(plane, words, strict=True):
                        b.set(variable, word)
        return [[[b.get(variable) for variable in plane] for plane in texel] for texel in variables]

    def _windowed(self, x: Value, y: Value, count: int) -> Words:
        """When an image is stretched, all lanes read from one short run: load that, and permute it."""
        b = self.b
        if not self.target.has("avx2"):
            return self._gathered(x, y, count)
        columns = [b.clamp(b.add(x, i), self.last_x) for i in range(count)]
        start = b.intrinsic(
            "smin", b.lane(columns[0], 0), b.add(self.width, -self.lanes - self.format.clipped)
        )
        places = [b.binary("sub", column, start) for column in columns]
        fits = b.reduce("and", b.binary("icmp ult", b.binary("or", places[0], places[-1]), self.lanes))
        permute = "llvm.x86.avx512.permvar.si.512" if self.lanes == 16 else "llvm.x86.avx2.permd"

        def permuted() -> Words:
            run = self._run(start, y)
            return [
                [[b.call(permute, "i32", self.lanes, w, at) for w in plane] for plane in run] for at in places
            ]

        condition = b.binary("and", fits, b.binary("icmp sge", start, 0))
        return self._either(condition, permuted, lambda: self._gathered(x, y, count))

    def _gathered(self, x: Value, y: Value, count: int) -> Words:
        b, size = self.b, self.texel_bytes
        x = b.spread(x, self.lanes)
        columns = [b.clamp(b.add(x, i) if i else x, self.last_x) for i in range(count)]
        if self.format.step is None or count == 1:
            return [[self._gather(b.add(self.offset(c, y), p), size) for p in self.planes] for c in columns]
        # Both of a pair come from one load. At an edge the clamp has made them the same texel.
        pairs = [self._gather(b.add(self.offset(columns[0], y), plane), 2 * size) for plane in self.planes]
        same = b.binary("icmp eq", *columns)
        firsts, seconds = ([texels.words_at(b, pair, start, size) for pair in pairs] for start in (0, size))
        planes = zip(firsts, seconds, strict=True)
        return [firsts, [[b.select(same, *both) for both in zip(*plane, strict=True)] for plane in planes]]

    def _gather(self, offsets: Value, size: int) -> list[Value]:
        """The words of `size` bytes at each lane's offset."""
        b, lanes = self.b, self.lanes
        loaded = 4 if size <= 4 else 8 if size <= 8 else -(-size // 16) * 16
        base = self.base
        if not self.format.padded and (loaded > self.texel_bytes or self.format.clipped):
            base, offsets = self._within_buffer(offsets, loaded)
        if loaded > 8:
            words = [
                word for start in range(0, loaded, 16) for word in _quads(b, b.offset(base, start), offsets)
            ]
        else:
            element, addresses = f"i{8 * loaded}", b.offset(base, offsets)
            everything, nothing = constant("i1", 1, lanes), constant(element, 0, lanes)
            name = f"llvm.masked.gather.{nothing.suffix}.{addresses.suffix}"
            found = b.call(name, element, lanes, addresses, constant("i32", 1), everything, nothing)
            words = texels.words_from_run(b, found, loaded, lanes)
        return words[: -(-size // 4)]

    def _within_buffer(self, offsets: Value, size: int) -> tuple[Value, Value]:
        """A base and offsets at which `size` bytes can be read, even for the buffer's last texel."""
        b, lanes = self.b, self.lanes
        base, safe = b.variable(self.base), b.variable(offsets)
        with b.block() as done:
            with b.block(then=done) as near_end:
                fits = b.binary("icmp sle", offsets, b.add(self.end, -size))
                b.leave_unless(b.reduce("and", fits), near_end, likely=True)
            copies, spilled = b.scratch(lanes * size), b.scratch(lanes * 8)
            b.store(b.cast("sext", offsets, "i64"), spilled)
            b.declarations[_RESCUE] = None
            end = b.cast("sext", self.end, "i64")
            b.do(
                f"call void @rescue({copies}, {self.base}, {spilled}, {end}, i64 {size}, i64 {lanes * size})"
            )
            b.set(base, copies)
            b.set(safe, b.cast("sext", sequence(range(0, lanes * size, size)), self.offset_type))
        return b.get(base), b.get(safe)


def _quads(b: Builder, base: Value, offsets: Value) -> list[Value]:
    """Four words at each offset: one 128-bit load a lane, and then 4x4 transposes."""
    lanes, width = offsets.lanes, 8 if offsets.element == "i64" else 4
    spilled = b.scratch(lanes * width)
    b.store(offsets, spilled)

    def quad(lane: int) -> Value:
        # Reloading an offset is cheaper than extracting it; volatile keeps LLVM from doing that.
        offset = b.load(offsets.element, 1, b.offset(spilled, lane * width), volatile=True)
        return b.load("i32", 4, b.offset(base, offset))

    def unpack(pair: Sequence[Value], picks: tuple[int, ...]) -> Value:
        return b.shuffle(
            pair, [group + p % 4 + p // 4 * lanes for group in range(0, lanes, 4) for p in picks]
        )

    rows = [b.join([quad(lane) for lane in range(row, lanes, 4)]) for row in range(4)]
    low, high = ([unpack(rows[i : i + 2], picks) for i in (0, 2)] for picks in ((0, 4, 1, 5), (2, 6, 3, 7)))
    return [unpack(pair, picks) for pair in (low, high) for picks in ((0, 1, 4, 5), (2, 3, 6, 7))]
