"""A `Layer` as a parameter: what it feeds to each frame, and the image that it traces to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from shadeloom import lang
from shadeloom.data.layer import Layer, Stamp
from shadeloom.frames.view import View
from shadeloom.lang import Float, Image, Int, IVec2, Pixel, Records, Table, Vec2, Vec4, sampling
from shadeloom.params.sources import FixedTable, records_view

# Pushes in pixels are exact at the usual strength of a displacement, and scale with it.
USUAL_STRENGTH = 0.025


@dataclass
class LayerSize:
    layer: Layer

    def __call__(self, time: float) -> tuple[int, int]:
        return self.layer.size


@dataclass
class LayerRecords:
    layer: Layer

    def view(self, time: float) -> View:
        return records_view(self.layer.records())


@dataclass
class LayerAtlas:
    layer: Layer
    table: FixedTable | None = None

    def view(self, time: float) -> View:
        if self.table is None or self.table.pixels is not self.layer.atlas.texels:
            self.table = FixedTable(self.layer.atlas.texels)
        return self.table.view(time)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Stamped(Image):
    records: Records
    atlas: Table

    @property
    def coverage(self) -> Float:
        return self.here.a

    @property
    def push(self) -> Vec2:
        return lang.splat(self.records, partial(_push, self.atlas), self.dimensions).here.rg

    def for_rows(self, rows: Int) -> Image:
        return stamped(self.records, self.atlas, self.dimensions, rows)


def stamped(records: Records, atlas: Table, size: IVec2, rows: Int | None = None) -> Image:
    laid = lang.splat(records, partial(_paint, atlas, rows), size, blend="over")

    def straight(_: Pixel) -> Vec4:
        color = laid.here
        return lang.vec4(color.rgb * (1 / lang.max(color.a, 1e-30)), color.a)

    drawn = vars(replace(lang.image(straight, size), occupied=laid.occupied))
    return _Stamped(**drawn, records=records, atlas=atlas)


def _paint(atlas: Table, rows: Int | None, fields: Sequence[Float], pixel: Pixel) -> Vec4:
    stamp = Stamp(*fields)

    def premultiplied() -> Vec4:
        color, paints = _shape(atlas, stamp, pixel), lang.to_float(stamp.paints)
        rgb = color.rgb * (stamp.red, stamp.green, stamp.blue)
        if rows is not None:
            rgb = lang.where(
                stamp.row >= 0, lang.vec3((stamp.row + 0.5) / rows, lang.fract(stamp.offset), 0), rgb
            )
        return lang.vec4(rgb, 1) * lang.saturate(color.a * paints)

    return lang.branch(stamp.paints > 0, premultiplied, lambda: lang.vec4(0))


def _push(atlas: Table, fields: Sequence[Float], pixel: Pixel) -> Vec4:
    stamp = Stamp(*fields)

    def pushed() -> Vec4:
        color, away = _shape(atlas, stamp, pixel), pixel.xy - (stamp.x, stamp.y)
        outwards = away / lang.max(lang.length(away), stamp.half_width / 2)  # no kink at the centre
        pixels = outwards * stamp.bulge + (stamp.push_x, stamp.push_y)
        encoded = (color.rg - stamp.zero) * lang.where(stamp.zero >= 0, 2.0, 0.0)
        encoded = lang.where(abs(encoded) < 1e-6, 0, encoded)  # filtering leaves neutral grey a hair off
        return lang.vec4((encoded - pixels * (1 / (USUAL_STRENGTH * pixel.size))) * color.a, 0, 0)

    pushes = (stamp.zero >= 0) | (lang.vec3(stamp.push_x, stamp.push_y, stamp.bulge) != 0)
    return lang.branch(pushes, pushed, lambda: lang.vec4(0))


def _shape(atlas: Table, stamp: Stamp, pixel: Pixel) -> Vec4:
    away = pixel.xy - (stamp.x, stamp.y)
    color = lang.branch(stamp.start < 0, lambda: _ring(stamp, away), lambda: _sprite(atlas, stamp, away))
    return lang.vec4(color.rgb, color.a * stamp.opacity)


def _ring(stamp: Stamp, away: Vec2) -> Vec4:
    fade = lang.max(stamp.softness * stamp.half_width, 1)  # even a hard edge is smoothed over a pixel
    edge = stamp.half_width + lang.max(1 - stamp.softness * stamp.half_width, 0) / 2
    return lang.vec4(1, 1, 1, lang.smoothstep(edge, edge - fade, abs(lang.length(away) - stamp.half_height)))


def _sprite(atlas: Table, stamp: Stamp, away: Vec2) -> Vec4:
    half, size = lang.vec2(stamp.half_width, stamp.half_height), lang.ivec2(stamp.columns, stamp.rows)
    local = lang.rotation(-lang.degrees(stamp.angle)) * away
    inside = lang.saturate(half - abs(local) + 0.5)

    def fetch(x: Int, y: Int, count: int) -> list[Vec4]:
        row = lang.to_int(stamp.start) + lang.clamp(y, 0, size.y - 1) * size.x
        return [atlas[row + lang.clamp(x + i, 0, size.x - 1)] for i in range(count)]

    xy = (local + half) * (lang.vec2(size) / (2 * half))
    color = sampling.sample(fetch, size, xy, "linear", "clamp", weigh_alpha=True)
    return lang.vec4(color.rgb, color.a * inside.x * inside.y)
