"""One image in a kernel: where its texels are. Every address is clamped here, as an integer."""

from shadeloom.backends.cpu.builder import Builder, Value, constant
from shadeloom.backends.cpu.target import Target
from shadeloom.frames.view import PixelFormat

GEOMETRY_WORDS = 8


class Memory:
    def __init__(self, b: Builder, target: Target, format: PixelFormat, geometry: Value) -> None:
        self.b, self.target, self.format, self.lanes = b, target, format, target.lanes
        self.offset_type = "i64" if format.huge else "i32"

        def word(index: int, element: str) -> Value:
            return b.load(element, 1, b.offset(geometry, 8 * index))

        self.base, self.width, self.height = word(0, "ptr"), word(1, "i32"), word(2, "i32")
        self.last_x, self.last_y = b.add(self.width, -1), b.add(self.height, -1)
        self.pitch, self.end = word(3, self.offset_type), word(7, self.offset_type)
        item = format.itemsize
        # A packed image is one plane of whole texels; any other has a plane for each channel.
        self.texel_bytes = (format.step or 1) * item
        self.step = constant(self.offset_type, self.texel_bytes) if format.step else word(4, self.offset_type)
        if format.offsets is None:
            plane = word(5, self.offset_type)
            self.planes = [b.mul(plane, channel) for channel in range(format.channels)]
            self.places = [(channel, 0) for channel in range(format.channels)]
        else:
            self.planes = [constant(self.offset_type, 0)]
            self.places = [(0, offset * item) for offset in format.offsets]

    def offset(self, x: Value, y: Value) -> Value:
        """Bytes from the base to a texel that is inside the image."""
        b = self.b
        x, y = (b.cast("sext", each, self.offset_type) for each in (x, y))
        return b.binary("add nsw", b.binary("mul nsw", y, self.pitch), b.binary("mul nsw", x, self.step))

    def address(self, x: Value, y: Value, plane: int) -> Value:
        b = self.b
        row = b.offset(b.offset(self.base, self.planes[plane]), self.offset(constant("i32", 0), y))
        return b.offset(row, b.binary("mul nsw", b.cast("sext", x, "i64"), b.cast("sext", self.step, "i64")))

    def holds(self, x: Value, count: int) -> Value:
        """Whether `count` whole texels from column `x` lie inside a row."""
        starts = self.b.intrinsic("smax", self.b.add(self.width, 1 - count - self.format.clipped), 0)
        return self.b.binary("icmp ult", x, starts)
