"""`Effect`, which users subclass, and `Chain`, which `|` makes."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args, overload

from shadeloom.errors import BadTypeError, NoSuchEffectError
from shadeloom.lang import Edge, Filter, Image, Pixel, Vec2, Vec4, image, warped
from shadeloom.params.declare import Parameter, param
from shadeloom.params.feedback import Feedback
from shadeloom.params.kinds import Choice, Feed, Held, Kind
from shadeloom.params.parameterized import Parameterized
from shadeloom.params.text import same
from shadeloom.runtime import apply as applying
from shadeloom.runtime import tracing
from shadeloom.runtime.explain import explain
from shadeloom.runtime.preview import preview

Backend = Literal["auto", "cpu", "gl"]
_Frame = TypeVar("_Frame")
_Effect = TypeVar("_Effect", bound="Effect")

FILTER: Any = param(default="linear", doc="how to read between pixels; nearest keeps pixel art sharp")
EDGE: Any = param(default="clamp", doc="what lies outside the frame")


class EffectKind(Kind):
    """An effect or a chain as another's parameter. It stays live."""

    name = "effect"
    has_state = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        return Held(value, effects=(_checked(value),))

    def trace(self, held: Held, feed: Feed) -> Any:
        return feed.effect(held.value)


class _EffectsKind(Kind):
    name = "effects"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if not isinstance(value, Iterable):
            raise BadTypeError(f"takes a list of effects, not {type(value).__name__}")
        effects = tuple(map(_checked, value))
        return Held(effects, variant=len(effects), effects=effects)

    def trace(self, held: Held, feed: Feed) -> Any:
        return tuple(map(feed.effect, held.effects))


def _checked(thing: object) -> Effect:
    if isinstance(thing, Effect):
        return thing
    if isinstance(thing, type) and issubclass(thing, Effect):
        raise BadTypeError(f"{thing.__name__} is a class; call it, as in {thing.__name__}()")
    raise BadTypeError(f"expected an effect, not {type(thing).__name__}")


def _traced_build(build: Callable[[Any, Image], Image]) -> Callable[[Any, Image], Image]:
    """Lets any effect's `build` be called from another's, and says whose code failed."""

    @functools.wraps(build)
    def wrapper(self: Effect, source: Image) -> Image:
        return tracing.build(build, self, source) if self.enabled else source

    return wrapper


class Effect(Parameterized):
    """Override one of `shade`, `warp` and `build`, and declare parameters with `param`."""

    enabled: bool = param(default=True, kw_only=True, doc="whether the effect is applied")

    _kind: ClassVar[Kind] = EffectKind()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        builder = next(base for base in cls.__mro__ if "build" in vars(base))
        if builder is cls or not issubclass(builder, Effect):
            cls.build = _traced_build(cls.build)  # type: ignore[method-assign]
        elif "shade" in vars(cls) and builder.__module__.startswith("shadeloom.fx"):
            raise BadTypeError(
                f"{builder.__name__} works through build(), so {cls.__name__}.shade would not be used; "
                "make it an effect of its own, and join the two with |"
            )

    @classmethod
    def _implied(cls) -> dict[str, Parameter]:
        if not any("warp" in vars(base) and "apply" not in vars(base) for base in cls.__mro__):
            return {}
        return {
            name: replace(parameter, name=name, kind=Choice(get_args(choices)), kw_only=True)
            for name, parameter, choices in (("filter", FILTER, Filter), ("edge", EDGE, Edge))
        }

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        """The colour of a pixel. It fuses with its neighbours in a chain."""
        raise BadTypeError(f"{type(self).__name__} does nothing; give it a shade, warp or build method")

    def warp(self, pixel: Pixel) -> Vec2:
        """The uv that a pixel reads from."""
        return pixel.uv

    @_traced_build
    def build(self, source: Image) -> Image:
        """The whole result, from other effects' `build` and from `lang.image`."""
        if type(self).warp is not Effect.warp:
            source = warped(source, self.warp, filter=vars(self)["filter"], edge=vars(self)["edge"])
            if type(self).shade is Effect.shade:
                return source
        return image(lambda pixel: self.shade(source, pixel), source.size)

    if TYPE_CHECKING:

        @overload
        def apply(
            self, frame: _Frame, out: None = None, *, time: float = 0.0, backend: Backend = "auto"
        ) -> _Frame: ...
        @overload
        def apply(
            self, frame: object, out: _Frame, *, time: float = 0.0, backend: Backend = "auto"
        ) -> _Frame: ...
        def apply(
            self, frame: Any, out: Any = None, *, time: float = 0.0, backend: Backend = "auto"
        ) -> Any: ...

    else:
        apply = applying.apply  # one call fewer on every frame

    def warm_up(self, frame: object, out: object = None, *, backend: Backend = "auto") -> None:
        """Compile all that `apply(frame, out)` needs, now or with any one effect switched. Draws nothing."""
        look = self._understudy(shares_feedback=True)  # whose buffers are made here
        applying.prepare(look, frame, out, backend)
        for switched in range(len(list(look._nested()))):
            twin = look._twin()
            effect = list(twin._nested())[switched]
            effect.enabled = not effect.enabled
            applying.prepare(twin, frame, out, backend)

    def _twin(self) -> Self:
        """A copy that shares no effect with this one, but all its pixels."""
        twin = copy.copy(self)
        for name, held in self._held.items():
            if effects := tuple(effect._twin() for effect in held.effects):
                twin._assign(name, effects if isinstance(held.value, tuple) else effects[0])
        return twin

    def _understudy(self, *, shares_feedback: bool) -> Self:
        """A twin with its own copy of what a frame leaves a mark on, such as the clock of `Shockwaves`."""
        twin = self._twin()
        for effect in twin._nested():
            for name, held in list(effect._held.items()):
                if isinstance(held.value, Feedback):
                    is_copied = not shares_feedback
                else:
                    is_copied = effect.parameters[name].kind.has_state and not held.effects
                if is_copied:
                    effect._assign(name, copy.deepcopy(held.value))
        return twin

    def explain(self, frame: object = None, *, backend: Backend = "auto", code: bool = False) -> str:
        """The back end, passes and buffers for a frame (1080p RGBA by default), and the code if asked."""
        return explain(self._understudy(shares_feedback=True), frame, backend, code)

    def _repr_png_(self) -> bytes | None:
        """For notebooks: a test card, before and after."""
        return preview(self._understudy(shares_feedback=False))

    @property
    def has_state(self) -> bool:
        """Whether it holds a `Feedback`, and so needs its frames in order, in one process."""
        return any(
            isinstance(held.value, Feedback) for each in self._nested() for held in each._held.values()
        )

    @property
    def _parts(self) -> tuple[Effect, ...]:
        return (self,)

    def _nested(self) -> Iterator[Effect]:
        yield self
        for held in self._held.values():
            for effect in held.effects:
                yield from effect._nested()

    def __or__(self, other: Effect) -> Chain:
        return Chain(self, other)

    def __ror__(self, other: Effect) -> Chain:
        return Chain(other, self)

    def __iter__(self) -> Iterator[Effect]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __bool__(self) -> bool:
        return True

    @overload
    def __getitem__(self, key: type[_Effect]) -> _Effect: ...
    @overload
    def __getitem__(self, key: slice) -> Chain: ...
    @overload
    def __getitem__(self, key: int) -> Any: ...
    def __getitem__(self, key: Any) -> Any:
        """An effect by its place in the chain, or the only one of a type."""
        if isinstance(key, slice):
            return Chain(*self._parts[key])
        if isinstance(key, type):
            found = {id(each): each for each in self._nested() if isinstance(each, key)}
            if isinstance(self, Chain):
                found.pop(id(self), None)
            if len(found) == 1:
                return next(iter(found.values()))
            fix = "pick one by its place, as in look[0]" if found else "add one with |"
            raise NoSuchEffectError(f"there are {len(found)} {key.__name__} effects in {self!r}; {fix}")
        if not hasattr(key, "__index__"):
            raise BadTypeError(f"index a look by a number or a class, as in look[fx.Hsv], not {key!r}")
        if not -len(self) <= key < len(self):
            raise NoSuchEffectError(f"there is no effect {key} in a chain of {len(self)}")
        return self._parts[key]


class Chain(Effect):
    """Effects applied one after another. They are shared, not copied, so they stay live."""

    effects: Annotated[tuple[Effect, ...], _EffectsKind()] = param(default=(), doc="the effects, in order")

    def __init__(self, *effects: Effect | Sequence[Effect], enabled: bool = True) -> None:
        flat: list[Any] = []
        for each in effects:
            spread = each.enabled if isinstance(each, Chain) else isinstance(each, list | tuple)
            flat += Chain(*each).effects if spread else [_checked(each)]
        Parameterized.__init__(self, flat, enabled=enabled)

    def build(self, source: Image) -> Image:
        for effect in self.effects:
            source = effect.build(source)
        return source

    @property
    def _parts(self) -> tuple[Effect, ...]:
        return self.effects

    def __repr__(self) -> str:
        if self.effects and self.enabled:
            return " | ".join(map(repr, self.effects))
        return f"Chain({', '.join([*map(repr, self.effects), *['enabled=False'] * (not self.enabled)])})"

    def __eq__(self, other: object) -> bool:
        if self.enabled and len(self.effects) == 1:
            return self.effects[0] == other
        if isinstance(other, Chain) and other.enabled and len(other.effects) == 1:
            return self == other.effects[0]
        return (
            isinstance(other, Chain) and self.enabled == other.enabled and same(self.effects, other.effects)
        )
