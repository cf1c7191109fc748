"""The built-in effects."""

from shadeloom.fx.adjust import BrightnessContrast, Hsv, Yiq
from shadeloom.fx.displace import Displace
from shadeloom.fx.gradient_map import GradientMap
from shadeloom.fx.lut import Lut
from shadeloom.fx.vignette import Vignette

__all__ = ["BrightnessContrast", "Displace", "GradientMap", "Hsv", "Lut", "Vignette", "Yiq"]
