"""Which passes can share a buffer."""

from collections.abc import Callable, Hashable, Mapping

from shadeloom.compiler.plan import Plan


def assign_buffers(
    plan: Plan,
    layout: tuple[int, ...],
    kind_of: Callable[[int], Hashable],
    streamed: Mapping[int, int] = {},
) -> dict[int, int]:
    """A buffer's number for each needed pass but the last. One is reused, for its own kind, once read.

    A pass in `streamed` needs none, and runs together with the pass given there.
    """
    needed = [index for index in range(len(plan.passes)) if layout[3 * index + 2]]
    last_reader = {
        image - plan.inputs: streamed.get(index, index)
        for index in sorted(needed, key=lambda index: streamed.get(index, index))
        for image in plan.passes[index].images
    }
    buffers: dict[int, int] = {}
    holders: list[int] = []
    for index in (index for index in needed[:-1] if index not in streamed):
        free = (
            number
            for number, holder in enumerate(holders)
            if last_reader.get(holder, holder) < index and kind_of(holder) == kind_of(index)
        )
        number = buffers[index] = next(free, len(holders))
        holders[number : number + 1] = [index]
    return buffers
