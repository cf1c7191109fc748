"""Writing a vector of pixels, and not one byte that belongs to anything else."""

from collections.abc import Sequence

from shadeloom.backends.cpu import texels
from shadeloom.backends.cpu.builder import Value, constant
from shadeloom.backends.cpu.memory import APRON, Memory

Runs = dict[tuple[int, int], Value]  # bytes, by their plane and their place in it


class Writer(Memory):
    def write(self, x: Value, y: Value, channels: Sequence[Value | None]) -> None:
        b = self.b
        values = {
            place: b.spread(value, self.lanes)
            for place, value in zip(self.places, channels, strict=True)
            if value is not None
        }
        runs: Runs = {}
        for plane in dict.fromkeys(plane for plane, _ in values):
            at = 0
            for part in self.registers():
                own = {byte: b.shuffle([value], part) for (of, byte), value in values.items() if of == plane}
                for run in texels.encoded(b, own, self.format.dtype, self.texel_bytes, self.target):
                    runs[plane, at] = run
                    at += run.lanes
        self.fetch_ahead(x, y)
        if self.format.padded:
            self._whole(x, y, runs)
            return
        with b.block() as done:
            if self.format.step:
                with b.block(then=done) as ragged:
                    b.leave_unless(self.holds(x, self.lanes), ragged, likely=True)
                    self._whole(x, y, runs)
            self._one_by_one(x, y, runs)

    def finish_row(self, y: Value, drawn: Sequence[bool]) -> None:
        """Give a buffer's row its aprons."""
        b = self.b
        for plane in (plane for plane, is_drawn in enumerate(drawn) if is_drawn and self.format.padded):
            for edge, apron in ((constant("i32", 0), constant("i32", -APRON)), (self.last_x, self.width)):
                texel = b.load("float", 1, self.address(edge, y, plane))
                b.store(b.spread(texel, APRON), self.address(apron, y, plane))

    def _whole(self, x: Value, y: Value, runs: Runs) -> None:
        b, size = self.b, self.texel_bytes
        ours = {byte + i for _, byte in self.places for i in range(self.format.itemsize)}
        for (plane, at), run in runs.items():
            address = b.offset(self.address(x, y, plane), at)
            if len(ours) < size:  # the rest of each texel stays as it is
                picks = [i if (at + i) % size in ours else i + run.lanes for i in range(run.lanes)]
                run = b.shuffle([run, b.load("i8", run.lanes, address)], picks)
            b.store(run, address)  # a masked one would stall the next load, in place

    def _one_by_one(self, x: Value, y: Value, runs: Runs) -> None:
        b = self.b
        spilled = {plane: b.scratch(self.lanes * self.texel_bytes) for plane in range(len(self.planes))}
        for (plane, at), run in runs.items():
            b.store(run, b.offset(spilled[plane], at))
        count = b.intrinsic("smin", b.binary("sub", self.width, x), self.lanes)
        with b.counting(constant("i32", 0), count) as (lane, _):
            for plane, byte in self.places:
                source = b.offset(spilled[plane], b.add(b.mul(lane, self.texel_bytes), byte))
                element = b.load(f"i{8 * self.format.itemsize}", 1, source)
                b.store(element, b.offset(self.address(b.add(x, lane), y, plane), byte))
