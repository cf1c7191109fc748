"""How each light arrives at a fragment. The falloffs are those of FreeSpace 2 Open."""

from collections.abc import Sequence

from shadeloom.lang import Vec3, Vec4, dot, max, saturate, smoothstep, sqrt, to_float
from shadeloom.scene.light_choice import Slots
from shadeloom.scene.lights import FALLOFF
from shadeloom.scene.stages import Incoming


def incoming(
    position: Vec3, lights: Sequence[Sequence[Vec4]], slots: Slots, falloff: str
) -> tuple[Incoming, ...]:
    found = []
    for index, (place, color, linear, cone, beam) in enumerate(lights, -slots.directional):
        if index < 0:
            found.append(Incoming(place.xyz, to_float(1), color.rgb, linear.rgb, directional=True))
            continue
        towards, may_be_tube = place.xyz - position, index >= slots.local - slots.tubes
        if may_be_tube:
            towards = towards + beam.xyz * saturate(dot(towards, beam.xyz) * -beam.w)
        distance = sqrt(dot(towards, towards) + 1e-20)
        direction, reach = towards * (1 / distance), distance * place.w
        if falloff == "fading":
            attenuation = max(1 - sqrt(reach), 0)
        elif may_be_tube:
            attenuation = 1 / (1 + FALLOFF * reach * (1 + reach * to_float(beam.w > 0)))
        else:
            attenuation = 1 / (1 + FALLOFF * reach)
        if index < slots.spots:
            attenuation = attenuation * smoothstep(0, 1, cone.w - dot(cone.xyz, direction))
        found.append(Incoming(direction, attenuation, color.rgb, linear.rgb, directional=False))
    return tuple(found)
