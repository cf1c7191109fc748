"""Reading texels for a vector of pixels, by the cheapest way that their positions allow."""

from collections.abc import Callable

from shadeloom.backends.cpu import texels
from shadeloom.backends.cpu.builder import Value, constant, sequence
from shadeloom.backends.cpu.gathers import Gather
from shadeloom.backends.cpu.memory import Memory
from shadeloom.backends.cpu.stages import Stages

# For each texel of a run, for each plane, its words.
Words = list[list[list[Value]]]


class Reader(Memory):
    @property
    def is_table(self) -> bool:
        return self.format.padded and self.format.offsets is not None

    def read(
        self, x: Value, y: Value, count: int, *, first_x: Value | None = None, stride: int = 0
    ) -> list[Value]:
        """Four channels for each of `count` texels from (x, y).

        If lane i's x is `first_x + stride * i`, say so: that is a plain load wherever it is inside.
        """
        b = self.b
        y = self.row(y)
        if x.lanes == y.lanes == 1:
            return [each for i in range(count) for each in self._one(b.clamp(b.add(x, i), self.last_x), y)]
        if y.lanes > 1 or self.format.step is None or self.is_table:
            words = self._gathered(x, y, count)
        elif first_x is not None and 1 <= stride <= 4:
            inside = self.holds(first_x, stride * self.lanes + count - 1)
            words = self._either(
                inside,
                lambda: [self._run(b.add(first_x, i), y, stride) for i in range(count)],
                lambda: (self._windowed if stride == 1 and self.format.padded else self._gathered)(
                    x, y, count
                ),
            )
        else:
            words = self._windowed(x, y, count)
        return [each for texel in words for each in self._decoded(texel)]

    def read_here(self, first_x: Value, y: Value) -> list[Value]:
        if self.format.padded:  # one of ours, of this pass's size, or a stand-in that no lane will use
            return self._decoded(self._run(self.b.intrinsic("smin", first_x, self.last_x), self.row(y)))
        x = self.b.add(first_x, sequence(range(self.lanes)))
        return self.read(x, y, 1, first_x=first_x, stride=1)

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

    def _run(self, x: Value, y: Value, stride: int = 1) -> list[list[Value]]:
        b, size = self.b, self.texel_bytes
        runs = (
            self.load_run(self.address(x, y, p), self.lanes * stride * size) for p in range(len(self.planes))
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
