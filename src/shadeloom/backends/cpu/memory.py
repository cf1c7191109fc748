"""One image in a kernel: where its texels are. Every address is clamped here, as an integer."""

from shadeloom.backends.cpu.builder import Builder, Value, constant
from shadeloom.backends.cpu.target import Target
from shadeloom.errors import BadValueError
from shadeloom.frames.view import PixelFormat

GEOMETRY_WORDS = 8
APRON = 16  # copies of the edge texel, on both sides of each row of a buffer
_BYTES_AHEAD = 4096
_SLACK = 2048  # bytes past a buffer that the widest load may touch


def buffer_pitch(width: int, channels: int) -> int:
    """Each row has its planes side by side. An odd count of cache lines spreads them over the cache."""
    return (-(-width // 64) * 256 + 8 * APRON | 64) * channels


def buffer_geometry(width: int, height: int, channels: int, ring: int = 0) -> tuple[int, ...]:
    """Without its address. A ring holds only this many rows, a power of two, and keeps row y at y % ring."""
    pitch = buffer_pitch(width, channels)
    size = pitch * (ring or height) + _SLACK
    if size >= 2**31:
        raise BadValueError(
            f"a {width}x{height} image between two passes would pass 2 GB; use a smaller frame"
        )
    return width, height, pitch, 4, pitch // channels, ring - 1, size


def block_word(b: Builder, place: int) -> Value:
    """The address in the frame's block of one of a kernel's places."""
    index = b.load("i32", 1, b.offset(Value("ptr", 1, "%places"), 4 * place))
    return b.offset(Value("ptr", 1, "%block"), b.mul(index, 8))


class Memory:
    def __init__(self, b: Builder, target: Target, lanes: int, format: PixelFormat, geometry: Value) -> None:
        self.b, self.target, self.format, self.lanes = b, target, format, lanes
        self.offset_type = "i64" if format.huge else "i32"

        def word(index: int, element: str) -> Value:
            return b.load(element, 1, b.offset(geometry, 8 * index))

        self.base, self.width, self.height = word(0, "ptr"), word(1, "i32"), word(2, "i32")
        self.last_x, self.last_y = b.add(self.width, -1), b.add(self.height, -1)
        self.pitch, self.end = word(3, self.offset_type), word(7, self.offset_type)
        self._ring = word(6, "i32") if format.is_buffer else None  # a mask: see `buffer_geometry`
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
        self._mask = b.pinned(constant("i64", 2**48 - 1), "i1")
        for count in (self.lanes, self.lanes + 1):
            self._starts(count)

    @property
    def is_table(self) -> bool:
        return self.format.padded and not self.format.is_buffer

    def fetch_ahead(self, x: Value, y: Value) -> None:
        """The processor's own prefetcher lags far behind, once a frame outgrows the cache."""
        b = self.b
        if self.format.step and not self.format.padded and b.is_new(f"prefetch {self.base} {y}"):
            for plane in range(len(self.planes)):
                for line in range(0, self.lanes * self.texel_bytes, 64):
                    b.prefetch(b.offset(self.address(x, y, plane), _BYTES_AHEAD + line))

    def offset(self, x: Value, y: Value) -> Value:
        """Bytes from the base to a texel that is inside the image."""
        b = self.b
        along = b.binary("mul nsw", b.cast("sext", x, self.offset_type), self.step)
        return b.binary("add nsw", self._down(y), along)

    def _down(self, y: Value) -> Value:
        b = self.b
        kept = b.binary("and", y, self._ring) if self._ring else y
        return b.binary("mul nsw", b.cast("sext", kept, self.offset_type), self.pitch)

    def address(self, x: Value, y: Value, plane: int) -> Value:
        b = self.b
        along = b.binary("mul nsw", b.cast("sext", x, "i64"), b.cast("sext", self.step, "i64"))
        return b.offset(self.rows(y)[plane], along)

    def rows(self, y: Value) -> list[Value]:
        """Where a row starts in each plane. The builder remembers it, so asking early hoists it."""
        return [self.b.offset(self.base, self.b.add(self._down(y), plane)) for plane in self.planes]

    def registers(self) -> list[range]:
        """The lanes of each register. LLVM shuffles well only within one."""
        size = self.target.lanes
        return [range(first, first + size) for first in range(0, self.lanes, size)]

    def load_run(self, address: Value, size: int) -> Value:
        """`size` bytes. A whole register with the rest masked off shuffles in one step, and parts do not."""
        b = self.b
        if size != 48 or not self.target.has("avx512vbmi"):
            return b.load("i8", size, address)
        return b.load_masked(address, self._mask)

    def holds(self, x: Value, count: int) -> Value:
        """Whether `count` whole texels from column `x` lie inside a row."""
        return self.b.binary("icmp ult", x, self._starts(count))

    def _starts(self, count: int) -> Value:
        return self.b.intrinsic("smax", self.b.add(self.width, 1 - count - self.format.clipped), 0)
