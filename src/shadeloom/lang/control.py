"""The lazy branch and the loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from shadeloom.errors import TraceError
from shadeloom.ir import Node, Op, Type, const, make, pick
from shadeloom.ir.node import Fork, intern
from shadeloom.lang.functions import clamp
from shadeloom.lang.types import Bool, Int
from shadeloom.lang.values import as_value, describe, from_nodes, unify

MAX_ROUNDS = 65535  # what Mesa allows; it also keeps a wild parameter from hanging the program

State = TypeVar("State")
_depth = ContextVar("loop depth", default=0)


@contextmanager
def loop_depth(depth: int) -> Iterator[None]:
    """Loops traced inside are at least this deep, and never share a depth with one around them."""
    token = _depth.set(max(depth, _depth.get()))
    try:
        yield
    finally:
        _depth.reset(token)


def _condition(thing: object) -> Node:
    value = as_value(thing)
    if not isinstance(value, Bool):
        raise TraceError(f"the condition is {describe(value)}; write a comparison, or any(...) for a vector")
    return value.nodes[0]


def _match(a: object, b: object) -> tuple[Any, Any]:
    """Two values, or tuples of them, in the same types."""
    if isinstance(a, tuple) or isinstance(b, tuple):
        if not (isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b)):
            raise TraceError("both sides must give one value, or tuples of the same length")
        return tuple(zip(*map(_match, a, b), strict=True))  # type: ignore[return-value]
    return tuple(map(from_nodes, unify(a, b)))


def _flatten(state: Any) -> list[Node]:
    return (
        [node for part in state for node in _flatten(part)] if isinstance(state, tuple) else list(state.nodes)
    )


def _refill(state: Any, nodes: Iterator[Node]) -> Any:
    if isinstance(state, tuple):
        return tuple(_refill(part, nodes) for part in state)
    return from_nodes([next(nodes) for _ in state.nodes])


def _results(node: Node, like: Any) -> Any:
    return _refill(like, (pick(node, index) for index in range(len(_flatten(like)))))


def branch(condition: Bool | bool, if_true: Callable[[], State], if_false: Callable[[], State]) -> State:
    """`if_true()` where the condition holds and `if_false()` elsewhere, computing only what is needed.

    Each gives a value or a tuple of them. Where the condition depends on parameters alone, whole
    passes that only the other side reads are skipped.
    """
    return fork(condition, if_true, if_false, Fork.PLAIN)


def shortcut(condition: Bool | bool, quick: Callable[[], State], general: Callable[[], State]) -> State:
    """A `branch` where `general()` is right everywhere, and `quick()` is the same where the condition holds.

    A run of pixels then takes one side together, which costs less than taking both.
    """
    return fork(condition, quick, general, Fork.SHORTCUT)


def fork(
    condition: Bool | bool, if_true: Callable[[], State], if_false: Callable[[], State], how: Fork
) -> State:
    test = _condition(condition)
    if not (callable(if_true) and callable(if_false)):
        raise TraceError("branch() takes two functions, as in branch(x > 0, lambda: a, lambda: b)")
    if test.op is Op.CONST:
        return if_true() if test.attr else if_false()
    yes, no = _match(if_true(), if_false())
    return _results(make(Op.BRANCH, test, *_flatten(yes), *_flatten(no), attr=how), yes)  # type: ignore[no-any-return]


def loop(
    count: Int | int,
    state: State,
    body: Callable[[Int, State], State],
    *,
    until: Callable[[State], Bool] | None = None,
    most: int = MAX_ROUNDS,
) -> State:
    """`state = body(index, state)`, `count` times, or fewer if `until(state)` holds before a round.

    The state is a value or a tuple of them. The count may be traced, and is cut to `most`.
    """
    rounds = as_value(count)
    if not isinstance(rounds, Int):
        raise TraceError(f"a loop's count is an integer, not {describe(rounds)}; write to_int(count)")
    depth = _depth.get()
    first, _ = _match(state, state)
    while True:
        starts = _flatten(first)
        carried = _refill(first, (intern(Op.CARRIED, n.type, (), (depth, i)) for i, n in enumerate(starts)))
        with loop_depth(depth + 1):
            stop = _condition(until(carried)) if until else const(False)
            first, following = _match(first, body(Int(make(Op.INDEX, attr=depth)), carried))
        # A state that starts as 0 and gains a Vec4 is traced again, as a Vec4.
        if _types(_flatten(first)) == _types(starts):
            break
    limited = clamp(rounds, 0, most).nodes[0]
    return _results(make(Op.LOOP, limited, stop, *starts, *_flatten(following), attr=depth), first)  # type: ignore[no-any-return]


def _types(nodes: list[Node]) -> list[Type]:
    return [node.type for node in nodes]
