"""A user's own GLSL as an effect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, cast, get_args

from shadeloom.assets import Assets
from shadeloom.backends.gl.foreign.description import Defines, GlslPass, Sampling, TextureFilter
from shadeloom.effect import Effect
from shadeloom.errors import BadTypeError, BadValueError, suggest
from shadeloom.formats import dialects
from shadeloom.formats.files import StrPath
from shadeloom.formats.glsl import Declaration
from shadeloom.lang import Edge, Image
from shadeloom.lang.foreign import foreign_image, numbers_in, storable
from shadeloom.lang.pixel import TIME
from shadeloom.params.declare import param
from shadeloom.params.kinds import Held, Kind
from shadeloom.params.shaded import Shaded
from shadeloom.params.uniforms import AssetsKind, DefinesKind, ShaderKind

_WORDS = {
    **{word: {"filter": word} for word in get_args(TextureFilter)},
    **{word: {"wrap": word} for word in get_args(Edge)},
    "flip": {"flip": True},
}


class _SamplersKind(Kind):
    name = "settings"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        if not isinstance(value, Mapping) or not all(isinstance(each, str) for each in value.values()):
            raise BadTypeError(f"takes a dict such as {{'iChannel1': 'nearest repeat'}}, not {value!r}")
        for word in " ".join(value.values()).split():
            if word not in _WORDS:
                raise BadValueError(f"there is no setting {word!r}; {suggest(word, _WORDS)}")
        return Held(dict(value), variant=tuple(value.items()))


class Glsl(Effect, Shaded):
    """Run a fragment shader from Shadertoy, SFML or GameMaker, or in plain GLSL 330, on the GL back end.

    Each of its uniforms is a live parameter, and an edit to its files takes effect on the next frame.
    """

    source_or_path: Annotated[StrPath, ShaderKind()] = param(doc="the shader's text, or its file")
    defines: Annotated[Mapping[str, object] | Sequence[str], DefinesKind()] | None = param(
        default=None, kw_only=True, doc="macros, as a dict or a list of names"
    )
    assets: Annotated[Assets | StrPath | Sequence[StrPath], AssetsKind()] | None = param(
        default=None, kw_only=True, doc="a search path for the shader, its includes and its textures"
    )
    dialect: Literal["auto", "shadertoy", "sfml", "gamemaker", "330"] = param(
        default="auto",
        kw_only=True,
        doc="whose conventions it follows; by default this is told from the text",
    )
    filter: TextureFilter = param(default="linear", kw_only=True, doc="how samplers read between texels")
    wrap: Edge = param(default="clamp", kw_only=True, doc="what samplers find outside an image")
    samplers: Annotated[Mapping[str, str], _SamplersKind()] | None = param(
        default=None, kw_only=True, doc="for single samplers: a filter, a wrap or flip, as in 'nearest flip'"
    )
    opaque: bool = param(default=False, kw_only=True, doc="ignore the shader's alpha, as Shadertoy does")
    reload: bool = param(default=True, kw_only=True, doc="whether edits to its files take effect")

    def __init__(self, source_or_path: StrPath, **uniforms: Any) -> None:
        self._start({"source_or_path": source_or_path, "assets": None} | uniforms)
        for sampler, file in self._shader.latest[0].images:
            if (name := self._key(sampler)) not in uniforms:
                self._assign(name, self._shader.beside(file))

    def build(self, source: Image) -> Image:
        given = {
            glsl: value for key, glsl in self._glsl_names().items() if (value := vars(self)[key]) is not None
        }
        images = {name: value for name, value in given.items() if isinstance(value, Image)}
        numbers = {name: numbers_in(value) for name, value in given.items() if name not in images}
        inputs = [storable(each) for each in (source, *images.values())]
        how = GlslPass(
            self._shader,
            None if self.dialect == "auto" else self.dialect,
            cast(Defines, self.defines or ()),
            tuple((name, len(nodes)) for name, nodes in numbers.items()),
            tuple(images),
            tuple(
                tuple(each if isinstance(each, int) else None for each in image.channels) for image in inputs
            ),
            Sampling(self.filter, self.wrap),
            tuple((name, self._sampling(name, words)) for name, words in (self.samplers or {}).items()),
            self.opaque,
            self.reload,
            dialects.is_bottom_first(self._dialect()),
        )
        nodes = [*TIME.nodes, *(node for each in numbers.values() for node in each)]
        return foreign_image(how, source.dimensions, nodes, inputs)

    def _sampling(self, sampler: str, words: str) -> Sampling:
        if sampler not in (known := self._glsl_names().values()):
            raise BadValueError(f"Glsl.samplers: the shader has no {sampler!r}; {suggest(sampler, known)}")
        settings: dict[str, Any] = {key: each for word in words.split() for key, each in _WORDS[word].items()}
        return Sampling(self.filter, self.wrap)._replace(**settings)

    def _dialect(self) -> dialects.Dialect:
        return dialects.dialect_of(self._shader.latest[0]) if self.dialect == "auto" else self.dialect

    def _uniforms(self) -> dict[str, Declaration]:
        return super()._uniforms() | dialects.provided(self._shader.latest[0], self._dialect())
