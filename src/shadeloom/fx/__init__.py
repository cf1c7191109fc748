"""The built-in effects."""

from shadeloom.fx.adjust import BrightnessContrast as BrightnessContrast
from shadeloom.fx.adjust import Hsv as Hsv
from shadeloom.fx.adjust import Yiq as Yiq
from shadeloom.fx.bloom import Bloom as Bloom
from shadeloom.fx.blur import Blur as Blur
from shadeloom.fx.displace import Displace as Displace
from shadeloom.fx.foreign import *  # noqa: F403
from shadeloom.fx.gradient_map import GradientMap as GradientMap
from shadeloom.fx.halos import DropShadow as DropShadow
from shadeloom.fx.halos import Glow as Glow
from shadeloom.fx.lut import Lut as Lut
from shadeloom.fx.materials import *  # noqa: F403
from shadeloom.fx.outline import Outline as Outline
from shadeloom.fx.palettes import *  # noqa: F403
from shadeloom.fx.scale import Scale as Scale
from shadeloom.fx.shimmer import HeatHaze as HeatHaze
from shadeloom.fx.shimmer import Ripple as Ripple
from shadeloom.fx.shockwaves import Shockwaves as Shockwaves
from shadeloom.fx.sprites import Flash as Flash
from shadeloom.fx.sprites import Overlay as Overlay
from shadeloom.fx.stack import *  # noqa: F403
from shadeloom.fx.trails import Trails as Trails
from shadeloom.fx.vignette import Vignette as Vignette
