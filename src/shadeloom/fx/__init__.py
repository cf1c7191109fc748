"""The built-in effects."""

from shadeloom.fx.adjust import BrightnessContrast as BrightnessContrast
from shadeloom.fx.adjust import Hsv as Hsv
from shadeloom.fx.adjust import Yiq as Yiq
from shadeloom.fx.displace import Displace as Displace
from shadeloom.fx.foreign import *  # noqa: F403
from shadeloom.fx.gradient_map import GradientMap as GradientMap
from shadeloom.fx.lut import Lut as Lut
from shadeloom.fx.materials import *  # noqa: F403
from shadeloom.fx.palettes import *  # noqa: F403
from shadeloom.fx.stack import *  # noqa: F403
from shadeloom.fx.vignette import Vignette as Vignette
