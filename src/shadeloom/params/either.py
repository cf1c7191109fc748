"""A parameter that is an effect to run on the frame, or an image."""

from typing import Annotated, Any, TypeAlias

from shadeloom.errors import BadTypeError
from shadeloom.params.kinds import Feed, Held, ImageKind, Kind

_IMAGE = ImageKind(data=False)


class EffectOrImageKind(Kind):
    name = "effect or image"
    takes_paths = True

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        own = getattr(value, "_kind", None)
        if isinstance(own, Kind) and own.name == "effect":
            return own.accept(value, role)
        try:
            return _IMAGE.accept(value, role)
        except BadTypeError as error:
            raise BadTypeError(f"takes an effect, a chain or an image; {error}") from None

    def trace(self, held: Held, feed: Feed) -> Any:
        return feed.effect(held.value) if held.effects else _IMAGE.trace(held, feed)

    def literal(self, value: Any) -> Any:
        return _IMAGE.literal(value)


EffectOrPicture: TypeAlias = Annotated[object, EffectOrImageKind()]  # Effect or Image
