"""An object with declared, checked, live parameters."""

from __future__ import annotations

import copy
import inspect
import threading
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

from shadeloom import lang
from shadeloom.data.keys import Keys
from shadeloom.errors import BadTypeError, TraceError, UnknownParameterError, suggest
from shadeloom.lang.values import Value, as_value
from shadeloom.params.declare import REQUIRED, Parameter, declared_in, param
from shadeloom.params.kinds import Choice, Feed, Held
from shadeloom.params.text import as_text, same


def _is_traced(value: object) -> bool:
    """Whether it is one of the language's types, or a tuple that holds one."""
    if type(value) is tuple:
        return any(isinstance(each, Value) for each in value)
    return isinstance(value, lang.Image) or type(value).__module__.startswith("shadeloom.lang.")


class Edits:
    """Counts the assignments, anywhere, that change a graph. While it stands still, bindings hold."""

    count = 0
    lock = threading.RLock()  # held to make such a change, and to bind or trace; the count goes up first


def _shape(held: Held) -> tuple[Any, ...]:
    return held.variant, len(held.numbers), len(held.sources), held.value is None


@dataclass_transform(field_specifiers=(param,), eq_default=False)
class Parameterized:
    parameters: ClassVar[dict[str, Parameter]] = {}
    _positional: ClassVar[tuple[str, ...]] = ()

    if TYPE_CHECKING:

        @property
        def _held(self) -> dict[str, Held]: ...

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        found = cls._implied()
        for base in reversed(cls.__mro__[1:]):
            found |= vars(base).get("parameters", {})
        own = declared_in(cls, found)
        for name in own.keys() - found.keys():
            if name == "parameters" or any(callable(vars(base).get(name)) for base in cls.__mro__[1:]):
                raise BadTypeError(f"{cls.__name__}.{name}: that name is taken; give the parameter another")
        for name in own.keys() & cls._implied().keys():
            if not isinstance(own[name].kind, Choice):
                raise BadTypeError(f"{cls.__name__}.{name}: a warp has this already; use another name")
            if not any(name in vars(base).get("parameters", {}) for base in cls.__mro__[1:]):
                del found[name]  # it stands where it is declared
        found |= own
        ordered = sorted(found.values(), key=lambda each: each.kw_only)
        cls.parameters = {each.name: replace(each, role=f"{cls.__name__}.{each.name}") for each in ordered}
        cls._positional = tuple(each.name for each in ordered if not each.kw_only)
        cls.__signature__ = _signature(ordered)  # type: ignore[attr-defined]

    @classmethod
    def _implied(cls) -> dict[str, Parameter]:
        """Those that it has without declaring them."""
        return {}

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if "__dataclass_fields__" in vars(cls):
            raise BadTypeError(f"{cls.__name__} already works like a dataclass; remove @dataclass")
        self = super().__new__(cls)
        vars(self)["_held"] = {}
        for name, parameter in cls.parameters.items():
            if parameter.default is not REQUIRED and parameter.kind.has_state:
                self._hold(name, parameter.accept(copy.deepcopy(parameter.default)))
            elif parameter.default is not REQUIRED:
                self._hold(name, parameter.held_default)
        return self

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        title = type(self).__name__
        if len(args) > len(self._positional):
            known = ", ".join(self._positional) or "none"
            raise BadTypeError(f"{title} got {len(args)} values without names; it takes {known}")
        values = dict(zip(self._positional, args, strict=False))
        for name in values.keys() & kwargs.keys():
            raise BadTypeError(f"{title} got {name!r} twice, by position and by name")
        values |= kwargs
        for name in sorted(values, key=lambda name: bool(self._parameter(name).kind.options)):
            self._assign(name, values[name])
        for name, parameter in self.parameters.items():
            if name not in vars(self):
                raise BadTypeError(f"{title} needs {name!r}: {parameter.doc or parameter.kind.name}")
        if finish := getattr(self, "__post_init__", None):
            finish()

    def _parameter(self, name: str) -> Parameter:
        try:
            return self.parameters[name]
        except KeyError:
            hint = suggest(name, self.parameters)
            raise UnknownParameterError(f"{type(self).__name__} has no parameter {name!r}; {hint}") from None

    def _hold(self, name: str, held: Held) -> None:
        self._held[name] = held
        vars(self)[name] = held.value

    def _options(self, parameter: Parameter) -> dict[str, Any]:
        return {key: vars(self)[key] for key in parameter.kind.options if key in vars(self)}

    def _assign(self, name: str, value: Any, *, live: bool = False) -> None:
        """`live` says that the object may be in use, and is not still being made."""
        parameter = self._parameter(name)
        if _is_traced(value):
            self._held.pop(name, None)  # made inside another effect's build()
            vars(self)[name] = parameter.kind.adapt(as_value(value) if type(value) is tuple else value)
            Edits.count += live
            return
        accepted = {name: parameter.accept(value, **self._options(parameter))}
        for other in self.parameters.values():
            if name in other.kind.options and other.name in self._held:
                options = self._options(other) | {name: accepted[name].value}
                accepted[other.name] = other.accept(self._held[other.name].value, **options)
        changed = False
        for each, held in accepted.items():
            before = self._held.get(each)
            changed |= before is None or bool(held.effects) or _shape(before) != _shape(held)
        with Edits.lock if live and changed else nullcontext():
            if live and changed:
                Edits.count += 1
            for each, held in accepted.items():
                self._hold(each, held)

    if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

        def __setattr__(self, name, value):
            if name.startswith("_") or hasattr(getattr(type(self), name, None), "fset"):
                object.__setattr__(self, name, value)
                if name.startswith("_"):
                    vars(self)["_private"] = object()  # unique, so this object shares no traced graph
                    Edits.count += 1
            elif "_is_traced" in vars(self):
                raise TraceError(f"an effect cannot set self.{name} while it is traced; use a local variable")
            else:
                self._assign(name, value, live=True)

    def _structure(self) -> tuple[Any, ...]:
        """Equal for two objects whose traced graphs are the same, leaving nested effects aside."""
        for name in self.parameters.keys() - self._held.keys():
            raise BadTypeError(f"{type(self).__name__}.{name} has no value outside build(); assign one")
        return type(self), vars(self).get("_private"), *(_shape(self._held[name]) for name in self.parameters)

    def _traced(self, feed: Feed) -> Self:
        """A stand-in on which each parameter is its traced value."""
        stand_in = object.__new__(type(self))
        vars(stand_in).update(vars(self), _is_traced=True)
        for name, parameter in self.parameters.items():
            if (held := self._held.get(name)) and held.value is not None:
                if feed.is_constant and isinstance(held.value, Keys):
                    raise TraceError(
                        f"{parameter.role} has Keys inside build(); give them to a parameter of your own"
                    )
                vars(stand_in)[name] = parameter.kind.trace(held, feed)
        return stand_in

    def _literals(self) -> dict[str, Any]:
        return {name: each.literal(vars(self)[name]) for name, each in self.parameters.items()}

    def __repr__(self) -> str:
        parts: list[str] = []
        for name, literal in self._literals().items():
            parameter = self.parameters[name]
            if parameter.default is REQUIRED and self._positional[len(parts) : len(parts) + 1] == (name,):
                parts.append(as_text(literal))
            elif parameter.default is REQUIRED or not same(literal, parameter.literal(parameter.default)):
                parts.append(f"{name}={as_text(literal)}")
        return f"{type(self).__name__}({', '.join(parts)})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Parameterized) or type(other) is not type(self):
            return NotImplemented
        return same(list(self._literals().values()), list(other._literals().values()))

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_held": dict(self._held)}
        state.pop("_binding", None)
        return state


def _signature(parameters: list[Parameter]) -> inspect.Signature:
    kinds = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    described = [
        inspect.Parameter(each.name, kinds[each.kw_only], default=each.default) for each in parameters
    ]
    return inspect.Signature(described, __validate_parameters__=False)
