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


class Window(NamedTuple):
    """When an image is scaled, all lanes read from one short run of it: that is loaded, and permuted."""

    start: Value
    fits_one: Value  # register
    fits_two: Value
    places: Value  # of each lane's texel in the run, as bytes
    next_places: Value  # of the texel after it


class Reader(Memory):
    _short: tuple[Value, Value] | None = None  # whether a table is, and its channels in rows

    def read(self, x: Value, y: Value, count: int, run: Run | None = None) -> list[Value]:
        """Four channels for each of `count` texels from (x, y). A `run` that is inside is a plain load."""
        b = self.b
        y = self.row(y)
        if x.lanes == y.lanes == 1:
            return [each for i in range(count) for each in self._one(b.clamp(b.add(x, i), self.last_x), y)]
        if y.lanes > 1 or self.format.step is None or self.is_table or not run:
            words = self._gathered(x, y, count)
        else:
            self.fetch_ahead(run.first_x, y)
            at_edge = (
                self._past_the_apron
                if self.format.padded and run.stride == 1 and self._permutes
                else self._gathered
            )
            words = self._either(
                self._inside(run, count),
                lambda: [self._run(b.add(run.first_x, i), y, run.stride) for i in range(count)],
                lambda: at_edge(x, y, count),
            )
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
            texels.decode(self.b, planes[plane], self.format.dtype, byte, self.target)
            for plane, byte in self.places
        ]
        return (channels * 4)[:4]

    def _one(self, x: Value, y: Value) -> list[Value]:
        b, item = self.b, self.format.itemsize
        channels = []
        for plane, byte in self.places:
            at = b.offset(self.address(x, y, plane), byte)
            parts = [b.load(f"i{8 * min(item, 4)}", 1, b.offset(at, start)) for start in range(0, item, 4)]
            channels.append(
                texels.decode(
                    b, [b.cast("zext", part, "i32") for part in parts], self.format.dtype, 0, self.target
                )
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

    def _either(
        self, condition: Value, usual: Callable[[], Words], rare: Callable[[], Words], *, likely: bool = True
    ) -> Words:
        b, zero = self.b, constant("i32", 0, self.lanes)
        with b.block() as done:
            with b.block(then=done) as otherwise:
                b.leave_unless(condition, otherwise, likely=likely)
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

    @property
    def has_windows(self) -> bool:
        return self._permutes and self.lanes == self.target.lanes and self.format.step is not None

    def window(self, x: Value, count: int, *, wide: bool) -> Window:
        """A `wide` one is not worth trying in one register."""
        b, two = self.b, 2 * self.lanes
        columns = [b.clamp(b.add(x, i), self.last_x) for i in (0, count - 1)]

        def fits(start: Value, size: int) -> Value:
            furthest = b.binary("or", *(b.binary("sub", column, start) for column in columns))
            near = b.reduce("and", b.binary("icmp ult", furthest, size))
            return b.binary("and", near, b.binary("icmp sge", start, 0))

        start = b.intrinsic("smin", b.lane(columns[0], 0), b.lane(columns[0], self.lanes - 1))
        if not self.format.padded:
            start = b.intrinsic("smin", start, b.add(self.width, -two - self.format.clipped))
        elif wide:  # a load across two cache lines costs double
            aligned = b.binary("and", start, -self.lanes)
            start = b.select(fits(aligned, two), aligned, start)
        first, last = (b.cast("trunc", b.binary("sub", column, start), "i8") for column in columns)
        return Window(start, fits(start, self.lanes), fits(start, two), first, last)

    def read_window(
        self, window: Window, x: Callable[[], Value], y: Value, count: int, *, wide: bool
    ) -> list[Value]:
        """As `read`. Only if the window does not fit is `x` needed."""
        b, y = self.b, self.row(y)
        self.fetch_ahead(window.start, y)
        places = [b.cast("zext", each, "i32") for each in (window.places, window.next_places)[:count]]

        def permuted(registers: int) -> Words:
            runs = [self._run(b.add(window.start, i * self.lanes), y) for i in range(registers)]
            return [
                [
                    [self._permute(at, *words) for words in zip(*plane, strict=True)]
                    for plane in zip(*runs, strict=True)
                ]
                for at in places
            ]

        def in_two() -> Words:
            return self._either(window.fits_two, lambda: permuted(2), lambda: self._gathered(x(), y, count))

        words = in_two() if wide else self._either(window.fits_one, lambda: permuted(1), in_two)
        return [each for texel in words for each in self._decoded(texel)]

    def _past_the_apron(self, x: Value, y: Value, count: int) -> Words:
        """Side by side in a buffer, a register at a time: clamping keeps each within one run."""
        b, size = self.b, self.target.lanes

        def piece(x: Value) -> list[list[Value]]:
            column = b.clamp(x, self.last_x)
            start = b.lane(column, 0)
            at = b.binary("sub", column, start)
            return [[self._permute(at, word) for word in plane] for plane in self._run(start, y, lanes=size)]

        pieces = ([piece(b.add(b.shuffle([x], part), i)) for part in self.registers()] for i in range(count))
        return [
            [[b.join(words) for words in zip(*plane, strict=True)] for plane in zip(*each, strict=True)]
            for each in pieces
        ]

    def _permute(self, places: Value, *registers: Value) -> Value:
        """For each lane, the word at its place in one or two registers."""
        b, low, high = self.b, registers[0], registers[-1]
        if places.lanes == 16:
            return b.call("llvm.x86.avx512.vpermi2var.d.512", "i32", 16, low, places, high)
        low, high = (b.call("llvm.x86.avx2.permd", "i32", 8, each, places) for each in (low, high))
        return b.select(b.binary("icmp sgt", places, 7), high, low)

    def keep_in_registers(self) -> None:
        """Call once, ahead of the loops, for a table: if it is short, permuting then replaces gathering."""
        b, size = self.b, self.lanes
        if self._permutes and self._short is None and self.texel_bytes == 16:
            starts = (b.intrinsic("smin", sequence(range(at, at + size)), self.last_x) for at in (0, size))
            copies = b.scratch(32 * size)
            self._short = b.binary("icmp sle", self.width, 2 * size), copies
            with b.when(self._short[0]):
                for half, entries in enumerate(starts):
                    for channel in range(4):
                        (words,) = Gather(self, b.add(b.mul(entries, 16), 4 * channel), 4, None).load()
                        b.store(words[0], b.offset(copies, 4 * size * (2 * channel + half)))

    def _from_registers(self, entries: Value, copies: Value) -> Words:
        b, size = self.b, self.lanes
        halves = [b.load("i32", size, b.offset(copies, 4 * size * index)) for index in range(8)]
        return [[[self._permute(entries, *halves[2 * channel : 2 * channel + 2]) for channel in range(4)]]]

    def _gathered(self, x: Value, y: Value, count: int) -> Words:
        return self._scattered(x, y, count, None)()

    def scattered(self, x: Value, y: Value, count: int, stages: Stages) -> Callable[[], list[Value]]:
        """As `read`, in two steps: this works out the addresses, and its result loads, in a later stage."""
        load = self._scattered(x, self.row(y), count, stages)
        entries = self.b.clamp(x, self.last_x)

        def channels() -> list[Value]:
            stages.current()
            if short := self._short:
                words = self._either(
                    short[0], lambda: self._from_registers(stages.get(entries), short[1]), load, likely=False
                )
            else:
                words = load()
            return [each for texel in words for each in self._decoded(texel)]

        return channels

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
