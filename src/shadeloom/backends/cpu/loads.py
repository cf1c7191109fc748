"""Reading texels for a vector of pixels, by the cheapest way that their positions allow."""

from collections.abc import Callable
from typing import NamedTuple

from shadeloom.backends.cpu import texels
from shadeloom.backends.cpu.builder import Value, constant, sequence
from shadeloom.backends.cpu.gathers import Gather
from shadeloom.backends.cpu.memory import APRON, Memory
from shadeloom.backends.cpu.stages import Stages

# For each texel of a run, for each plane, its words.
Words = list[list[list[Value]]]


class Run(NamedTuple):
    """Columns at even steps: lane i reads `first_x + stride * i`."""

    first_x: Value
    stride: int
    used: Value  # how many lanes are inside the row being drawn


class Reader(Memory):
    @property
    def is_table(self) -> bool:
        return self.format.padded and self.format.offsets is not None

    def read(self, x: Value, y: Value, count: int, run: Run | None = None) -> list[Value]:
        """Four channels for each of `count` texels from (x, y). A `run` that is inside is a plain load."""
        b = self.b
        y = self.row(y)
        if x.lanes == y.lanes == 1:
            return [each for i in range(count) for each in self._one(b.clamp(b.add(x, i), self.last_x), y)]
        if y.lanes > 1 or self.format.step is None or self.is_table:
            words = self._gathered(x, y, count)
        elif run:
            at_edge = (
                self._permuted
                if self.format.padded and run.stride == 1 and self._permutes
                else self._gathered
            )
            words = self._either(
                self._inside(run, count),
                lambda: [self._run(b.add(run.first_x, i), y, run.stride) for i in range(count)],
                lambda: at_edge(x, y, count),
            )
        else:
            words = self._windowed(x, y, count)
        return [each for texel in words for each in self._decoded(texel)]

    def read_here(self, first_x: Value, y: Value) -> list[Value]:
        if self.format.padded:  # one of ours, of this pass's size, or a stand-in that no lane will use
            return self._decoded(self._run(self.b.intrinsic("smin", first_x, self.last_x), self.row(y)))
        x = self.b.add(first_x, sequence(range(self.lanes)))
        return self.read(x, y, 1, Run(first_x, 1, constant("i32", self.lanes)))

    def _inside(self, run: Run, count: int) -> Value:
        b = self.b
        if not self.format.padded:
            return self.holds(run.first_x, run.stride * self.lanes + count - 1)
        # Lanes past the end of the row being drawn may read anything, and there is room for that.
        reach = b.add(b.mul(b.add(run.used, -1), run.stride), count - 1)
        starts = b.intrinsic("smax", b.binary("sub", b.add(self.width, 2 * APRON), reach), 0)
        return b.binary("icmp ult", b.add(run.first_x, APRON), starts)

    def row(self, y: Value) -> Value:
        return constant("i32", 0) if self.is_table else self.b.clamp(y, self.last_y)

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

    def _run(self, x: Value, y: Value, stride: int = 1, lanes: int = 0) -> list[list[Value]]:
        b, size, lanes = self.b, self.texel_bytes, lanes or self.lanes
        part = self.target.lanes * stride * size  # a register of each word at a time
        planes = []
        for start in (self.address(x, y, plane) for plane in range(len(self.planes))):
            runs = (self.load_run(b.offset(start, at), part) for at in range(0, lanes * stride * size, part))
            parts = [texels.words_from_run(b, run, size, self.target.lanes, stride) for run in runs]
            planes.append([b.join(words) for words in zip(*parts, strict=True)])
        return planes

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

    @property
    def _permutes(self) -> bool:
        return self.target.has("avx2")

    def _windowed(self, x: Value, y: Value, count: int) -> Words:
        """When an image is stretched, all lanes read from one short run: load that, and permute it."""
        b = self.b
        if not self._permutes:
            return self._gathered(x, y, count)
        first, last = (b.clamp(b.add(x, i), self.last_x) for i in (0, count - 1))
        start = self._window(first)
        furthest = b.binary("or", b.binary("sub", first, start), b.binary("sub", last, start))
        fits = b.binary(
            "and", b.reduce("and", b.binary("icmp ult", furthest, self.lanes)), b.binary("icmp sge", start, 0)
        )
        return self._either(
            fits, lambda: self._permuted(x, y, count, own_windows=False), lambda: self._gathered(x, y, count)
        )

    def _window(self, columns: Value) -> Value:
        b, start = self.b, self.b.lane(columns, 0)
        return (
            start
            if self.format.padded
            else b.intrinsic("smin", start, b.add(self.width, -self.lanes - self.format.clipped))
        )

    def _permuted(self, x: Value, y: Value, count: int, *, own_windows: bool = True) -> Words:
        """One register at a time. In each, every lane's texel must lie in the window."""
        b, size = self.b, self.target.lanes
        permute = "llvm.x86.avx512.permvar.si.512" if size == 16 else "llvm.x86.avx2.permd"

        def piece(x: Value, i: int) -> list[list[Value]]:
            column = b.clamp(b.add(x, i), self.last_x)
            start = self._window(b.clamp(b.add(x, i * own_windows), self.last_x))
            at = b.binary("sub", column, start)
            return [
                [b.call(permute, "i32", size, word, at) for word in plane]
                for plane in self._run(start, y, lanes=size)
            ]

        parts = [b.shuffle([x], part) for part in self.registers()]
        pieces = ([piece(part, i) for part in parts] for i in range(count))
        return [
            [[b.join(words) for words in zip(*plane, strict=True)] for plane in zip(*each, strict=True)]
            for each in pieces
        ]

    def _gathered(self, x: Value, y: Value, count: int) -> Words:
        return self._scattered(x, y, count, None)()

    def scattered(self, x: Value, y: Value, count: int, stages: Stages) -> Callable[[], list[Value]]:
        """As `read`, in two steps: this works out the addresses, and its result loads, in a later stage."""
        load = self._scattered(x, self.row(y), count, stages)
        return lambda: [each for texel in load() for each in self._decoded(texel)]

    def _scattered(self, x: Value, y: Value, count: int, stages: Stages | None) -> Callable[[], Words]:
        b, size = self.b, self.texel_bytes
        x = b.spread(x, self.lanes)
        columns = [b.clamp(b.add(x, i) if i else x, self.last_x) for i in range(count)]
        if self.format.step is None or count == 1:
            gathers = [Gather(self, self.offset(column, y), size, stages) for column in columns]
            return lambda: [gather.load() for gather in gathers]
        # Both of a pair come from one load. At an edge the clamp has made them the same texel.
        gather, same = (
            Gather(self, self.offset(columns[0], y), 2 * size, stages),
            b.binary("icmp eq", *columns),
        )

        def pair() -> Words:
            planes, at_edge = gather.load(), stages.get(same) if stages else same
            firsts, seconds = (
                [texels.words_at(b, each, start, size) for each in planes] for start in (0, size)
            )
            both = zip(firsts, seconds, strict=True)
            return [
                firsts,
                [[b.select(at_edge, *words) for words in zip(*each, strict=True)] for each in both],
            ]

        return pair
