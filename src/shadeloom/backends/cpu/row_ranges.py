"""Which rows of each large buffer its readers need, as a look's parameters move."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from shadeloom.backends.cpu import streams
from shadeloom.backends.cpu.passes import CompiledPlan
from shadeloom.backends.cpu.streams import RowRange, Shape
from shadeloom.compiler.reach import Reach, reach_of

_SLACK = 2  # rows given to a range that has moved, since it will likely move again


@dataclass
class _Reader:
    index: int
    reach: Reach
    sources: dict[int, int]  # the large passes among its images
    places: list[int]  # of the reach's uniforms, among the plan's
    seen: list[float] | None = None


class RowRanges:
    """For one layout."""

    def __init__(self, compiled: CompiledPlan, layout: tuple[int, ...]) -> None:
        plan = compiled.plan
        self.shapes = {
            index: Shape(layout[3 * index], layout[3 * index + 1], each.kernel.channels)
            for index, each in enumerate(plan.passes)
            if layout[3 * index + 2]
        }
        large = {
            plan.inputs + i for i, shape in self.shapes.items() if shape.size >= streams.SMALLEST_STREAMED
        }
        self.by_source: dict[int, dict[int, RowRange | None]] = defaultdict(dict)
        self.readers = []
        for index in self.shapes:
            each = plan.passes[index]
            if sources := {
                slot: image - plan.inputs for slot, image in enumerate(each.images) if image in large
            }:
                reach = reach_of(*compiled.signatures[index][:2])
                self.readers.append(
                    _Reader(index, reach, sources, [each.uniforms[i] for i in reach.uniforms])
                )

    def follow(self, uniforms: Sequence[float]) -> bool:
        """Whether any range had to change."""
        changed = False
        for reader in self.readers:
            if (values := [uniforms[place] for place in reader.places]) != reader.seen:
                reader.seen = values
                rows = reader.reach.rows(values, *self.shapes[reader.index][:2])
                for slot in rows.keys() & reader.sources.keys():
                    changed |= self._set(
                        self.by_source[reader.sources[slot]], reader.index, RowRange.of(rows[slot])
                    )
        return changed

    @staticmethod
    def _set(ranges: dict[int, RowRange | None], reader: int, new: RowRange | None) -> bool:
        if reader in ranges:
            old = ranges[reader]
            if old == new or (old and new and old.holds(new) and new.widened(2 * _SLACK).holds(old)):
                return False
            new = new and new.widened(_SLACK)
        ranges[reader] = new
        return True
