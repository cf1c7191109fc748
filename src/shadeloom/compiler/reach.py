"""Which rows of its images a pass reads, for each row that it draws."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from shadeloom.compiler.bounds import Bounds, between, bounds_of, deciding, exactly, hull
from shadeloom.compiler.plan import Kernel
from shadeloom.compiler.schedule import Guards, guarded, schedule
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, make, walk

_ROW = make(Op.Y)


class _Read(NamedTuple):
    image: int
    row: Node
    guards: Guards  # only those that are uniforms


class Reach:
    """For the buffers among a kernel's images."""

    def __init__(self, kernel: Kernel, formats: tuple[PixelFormat, ...]) -> None:
        roots = [output for output in kernel.outputs if output]
        self._formats = formats
        self._reads = list(self._reads_of(roots))
        self._loops = [node for node in walk(roots) if node.op is Op.LOOP]
        nodes = set(deciding(read.row for read in self._reads))
        if not any(node.op is Op.INDEX for node in nodes):
            self._loops = []
        nodes.update(deciding(loop.args[0] for loop in self._loops))
        nodes.update(test for read in self._reads for test, _ in read.guards)
        self.uniforms = sorted(node.attr for node in nodes if node.op is Op.PARAM)
        """The only ones on which the answer depends."""

    def _reads_of(self, roots: list[Node]) -> Iterator[_Read]:
        for node, guards in guarded(schedule(roots)):
            if node.op in (Op.HERE, Op.FETCH) and self._formats[node.args[0].attr].is_buffer:
                uniform = tuple(guard for guard in guards if guard[0].op is Op.PARAM)
                yield _Read(node.args[0].attr, _ROW if node.op is Op.HERE else node.args[2], uniform)

    def rows(self, values: Sequence[float], width: int, height: int) -> dict[int, Bounds]:
        """By image, before clamping, for these values of `uniforms`. One that is not read is left out."""
        uniforms = dict(zip(self.uniforms, values, strict=True))
        rounds: dict[int, float] = {}

        def given(node: Node) -> Bounds | None:
            match node.op:
                case Op.PARAM:
                    return exactly(uniforms[node.attr], node.type)
                case Op.X | Op.FIRST_X:
                    return between(0, width - 1)
                case Op.Y:
                    return Bounds((0, height - 1), (0, height - 1))
                case Op.INDEX if node.attr in rounds:
                    return between(0, max(rounds[node.attr] - 1, 0))
            return texel_bounds(node, self._formats)

        counts = bounds_of((loop.args[0] for loop in self._loops), given)
        for loop in self._loops:
            rounds[loop.attr] = max(counts[loop.args[0]].most, rounds.get(loop.attr, 0))
        taken = [
            read for read in self._reads if all(bool(uniforms[test.attr]) == way for test, way in read.guards)
        ]
        found = bounds_of((read.row for read in taken), given)
        return {
            image: hull(*(found[read.row] for read in taken if read.image == image))
            for image in {read.image for read in taken}
        }


reach_of = lru_cache(maxsize=512)(Reach)


def texel_bounds(node: Node, formats: Sequence[PixelFormat]) -> Bounds | None:
    """For a channel of an image of integers."""
    if node.op is Op.PICK and node.args[0].op in (Op.HERE, Op.FETCH):
        white = formats[node.args[0].args[0].attr].white
        return between(0, white) if white > 1 else None
    return None
