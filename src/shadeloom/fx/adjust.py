"""Brightness, contrast, hue and saturation."""

from shadeloom.effect import Effect
from shadeloom.lang import (
    RGB_TO_YIQ,
    YIQ_TO_RGB,
    Image,
    Pixel,
    Vec4,
    hue,
    hue_color,
    mat3,
    max,
    min,
    rotation,
    vec4,
)
from shadeloom.params.declare import param


class BrightnessContrast(Effect):
    """Add brightness, then scale the distance from mid-grey."""

    brightness: float = param(default=1.0, slider=(0, 2), doc="0 is black and 2 is white")
    contrast: float = param(default=1.0, slider=(0, 2), doc="0 is flat grey")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        return vec4(color.rgb * self.contrast + (0.5 + self.contrast * (self.brightness - 1.5)), color.a)


class Hsv(Effect):
    """Turn the hue, and scale saturation and value."""

    hue: float = param(default=0.0, slider=(-180, 180), doc="degrees; positive takes red towards yellow")
    saturation: float = param(default=1.0, slider=(0, 2), doc="0 is grey; no colour is raised past full")
    value: float = param(default=1.0, slider=(0, 2), doc="0 is black")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        # Saturation is chroma over value; working with chroma saves dividing and multiplying back.
        value = max(*color.rgb)
        chroma = value - min(*color.rgb)
        chroma = min(chroma * max(self.saturation, 0), max(chroma, value))
        pure = hue_color(hue(color.rgb) + self.hue / 360)
        return vec4((pure * chroma + (value - chroma)) * self.value, color.a)


class Yiq(Effect):
    """Turn the hue and scale the saturation, keeping the luma. It does not clamp."""

    hue: float = param(default=0.0, slider=(-180, 180), doc="degrees; positive takes red towards yellow")
    saturation: float = param(default=1.0, slider=(0, 2), doc="0 is grey")

    def shade(self, source: Image, pixel: Pixel) -> Vec4:
        color = source.here
        turn = rotation(-self.hue) * self.saturation  # from I to Q, red would go towards magenta
        matrix = YIQ_TO_RGB * mat3(1, 0, 0, 0, turn[0], 0, turn[1]) * RGB_TO_YIQ
        return vec4(matrix * color.rgb, color.a)
