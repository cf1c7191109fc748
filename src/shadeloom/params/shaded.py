"""An object that has a parameter for each uniform of its shader."""

from __future__ import annotations

import keyword
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from shadeloom.assets.shader import Shader, is_asset_name
from shadeloom.errors import Error
from shadeloom.formats import dialects
from shadeloom.formats.glsl import Declaration
from shadeloom.params.declare import Parameter
from shadeloom.params.kinds import Held, Kind
from shadeloom.params.parameterized import Edits, Parameterized
from shadeloom.params.uniforms import SamplerKind, ShaderKind, UniformKind


def _as_asset(parameter: Parameter) -> Parameter:
    """A name in the assets is no path, so saving a look leaves it as it is."""
    is_named = parameter.kind.takes_paths and parameter.name != "assets"
    return replace(parameter, kind=Kind()) if is_named else parameter


class Shaded(Parameterized):
    """One of its declared parameters is of `ShaderKind`, and two others are `assets` and `reload`."""

    def _literals(self) -> dict[str, Any]:
        values, names = vars(self), [*type(self).parameters, *sorted(self._glsl_names())]
        return {
            name: (_as_asset(each) if is_asset_name(values[name], values["assets"]) else each).literal(
                values[name]
            )
            for name, each in zip(names, map(self.parameters.__getitem__, names), strict=True)
        }

    def _uniforms(self) -> dict[str, Declaration]:
        """Those that the latest text has, and that users may set."""
        return {name: each for stage in self._shader.latest for name, each in stage.uniforms.items()}

    def _is_supplied(self, name: str) -> bool:
        """Whether a uniform gets a value by itself until it is set."""
        return dialects.automatic(name) is not None

    def _image_kind(self, type: str) -> Kind | None:
        return SamplerKind() if type == "sampler2D" else None

    def _start(self, values: dict[str, Any]) -> None:
        """For `__init__`. The shader comes first, since it says which other names there are."""
        source = self._source_name()
        self._assign("assets", values.pop("assets"))
        self._assign(source, values.pop(source))
        for name, value in values.items():
            self._assign(name, value)

    def _source_name(self) -> str:
        return next(name for name, each in type(self).parameters.items() if isinstance(each.kind, ShaderKind))

    @property
    def _shader(self) -> Shader:
        return self._held[self._source_name()].variant  # type: ignore[return-value]

    @property
    def error(self) -> Error | None:
        """Why the files as they now stand are not in use, or None if they are."""
        return self._shader.error

    def _key(self, uniform: str) -> str:
        """A uniform's name as a parameter. One that Python or this class has taken gains an underscore."""
        taken = keyword.iskeyword(uniform) or hasattr(type(self), uniform) or uniform in ("_held", "_binding")
        return uniform + "_" * taken

    def _glsl_names(self) -> dict[str, str]:
        """For each uniform's parameter, its name in the shader."""
        return vars(self).get("_names", {})  # type: ignore[no-any-return]

    def _declare(self, name: str, declaration: Declaration) -> None:
        image_kind = self._image_kind(declaration.type)
        default = None if self._is_supplied(declaration.name) else declaration.default
        parameter = Parameter(
            default,
            doc=f"the uniform {declaration.type} {declaration.name}",
            kw_only=True,
            name=name,
            role=f"{type(self).__name__}.{name}",
            kind=image_kind or UniformKind(declaration),
            optional=True,
        )
        vars(self)["parameters"] = self.parameters | {name: parameter}  # copies may share the old one
        vars(self)["_names"] = self._glsl_names() | {name: declaration.name}
        held = self._held.get(name)
        if held is None or not (held.sources if image_kind else held.numbers and not held.sources):
            self._hold(name, Held(default))  # it has no numbers, so the shader's own value stands

    def _follow_text(self) -> None:
        """Take up the uniforms of the latest text. Those that an edit removed stay, and do nothing."""
        if self._source_name() in self._held and vars(self).get("_followed") is not self._shader.latest:
            vars(self)["_followed"] = self._shader.latest
            for name, declaration in self._uniforms().items():
                self._declare(self._key(name), declaration)
            Edits.count += 1

    def _parameter(self, name: str) -> Parameter:
        if name not in self.parameters and self._source_name() in self._held and vars(self)["reload"]:
            self._shader.refresh()
        self._follow_text()
        root, *members = name.split("__")
        if members and name not in self.parameters and self._is_struct(root, members):
            path = "".join(f"[{each}]" if each.isdigit() else f".{each}" for each in members)
            self._declare(name, Declaration(root + path, "numbers"))
        return super()._parameter(name)

    def _is_struct(self, root: str, members: list[str]) -> bool:
        declared = self._uniforms().get(root)
        words = {word for stage in self._shader.latest for word in stage.words}
        known = all(each in words or re.fullmatch(r"\d+", each) for each in members)
        return known and declared is not None and declared.shape is None and "struct" in words

    def _assign(self, name: str, value: Any, *, live: bool = False) -> None:
        super()._assign(name, value, live=live)
        if name in (self._source_name(), "assets") and self._source_name() in self._held:
            gone = {
                key
                for key, glsl in self._glsl_names().items()
                if re.split(r"[.[]", glsl)[0] not in self._uniforms()
            }
            for store in ("parameters", "_names", "_held"):
                vars(self)[store] = {
                    key: each for key, each in getattr(self, store, {}).items() if key not in gone
                }
            for key in gone:
                del vars(self)[key]
            self._follow_text()

    def _structure(self) -> tuple[Any, ...]:
        return *super()._structure(), *self.parameters

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    else:

        def __getattr__(self, name):
            if not name.startswith("_") and self._source_name() in self._held:
                self._parameter(name)
            return object.__getattribute__(self, name)

        def __setattr__(self, name, value):
            if name.startswith("_") and name in self.parameters:
                self._assign(name, value, live=True)
            else:
                super().__setattr__(name, value)
