"""`shadeloom render`."""

import math
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from shadeloom.cli.options import EffectsOption, ForceOption, load_all
from shadeloom.cli.terminal import unwinding_when_killed
from shadeloom.errors import BadValueError
from shadeloom.looks import look_from
from shadeloom.looks.materials import MaterialReader

_MOST_FRAMES = 100_000


def render(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A glTF, GLB, OBJ, STL or PLY file.")],
    target: Annotated[
        Path, typer.Argument(metavar="OUT", help="A picture; for a turntable, a GIF or a video.")
    ],
    material: Annotated[
        str | None,
        typer.Option(help="In place of the model's own: lava, ice, or as in 'Surface(metallic=1)'."),
    ] = None,
    look: Annotated[str | None, typer.Option(help="A .look file, or effects such as 'Bloom()'.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    turntable: Annotated[bool, typer.Option("--turntable", help="Turn the model once round.")] = False,
    duration: Annotated[float, typer.Option(help="The seconds that a turn takes.")] = 4.0,
    fps: Annotated[float, typer.Option(help="A turntable's frames a second.")] = 25.0,
    angle: Annotated[float, typer.Option(help="Degrees to turn the model by.")] = -20.0,
    elevation: Annotated[float, typer.Option(help="Degrees that the camera looks down.")] = 15.0,
    z_up: Annotated[bool, typer.Option("--z-up", help="For a model whose z is up, as in CAD.")] = False,
    background: Annotated[str | None, typer.Option(metavar="COLOR", help="It may be transparent.")] = None,
    environment: Annotated[Path | None, typer.Option(help="A panorama or DDS cube map to light it.")] = None,
    samples: Annotated[int, typer.Option(help="For smooth edges; 1 is fastest.")] = 4,
    time: Annotated[float, typer.Option(help="The moment to draw, in seconds.")] = 0.0,
    effects: EffectsOption = None,
    force: ForceOption = False,
) -> None:
    """Frame, light and draw a 3D model."""
    import numpy as np

    from shadeloom.formats.images import check_writable, format_of, save_image
    from shadeloom.formats.video import VIDEO_EXTENSIONS
    from shadeloom.jobs import save_animation
    from shadeloom.scene import Mesh
    from shadeloom.scene.framing import Studio
    from shadeloom.scene.world import checked_size

    if not (sides := re.fullmatch(r"([1-9]\d{0,5})[xX]([1-9]\d{0,5})", size)):
        raise BadValueError(f"--size is a width and a height, as in 1280x720, not {size!r}")
    if not math.isfinite(angle + elevation + time):
        raise BadValueError("--angle, --elevation and --time take finite numbers")
    if not turntable:
        if target.suffix.lower() in VIDEO_EXTENSIONS:
            raise BadValueError("a video needs --turntable; for one picture, use an extension such as .png")
        check_writable(target, overwrite=force)
    elif not (fps > 0 and 1 <= duration * fps <= _MOST_FRAMES):
        raise BadValueError(f"a turntable has 1 to {_MOST_FRAMES:,} frames; change --duration or --fps")
    load_all(effects)
    chain = look_from(look) if look else None
    studio = Studio(Mesh.load(model), MaterialReader(material).material() if material else None, z_up=z_up)
    studio.world.background, studio.world.environment = background or studio.world.background, environment
    width, height = checked_size(tuple(map(int, sides.groups())))
    camera = studio.camera(width / height, elevation, range(0, 360, 10) if turntable else [angle])

    def picture(degrees: float, seconds: float) -> Any:
        studio.turn(angle + degrees)
        return studio.world.render(camera, (width, height), look=chain, time=time + seconds, samples=samples)

    with unwinding_when_killed():
        if turntable:
            count = round(duration * fps)
            save_animation(
                (picture(360 * i / count, i / fps) for i in range(count)), target, fps, overwrite=force
            )
        elif format_of(target).bits == 32:  # keep what is brighter than white
            studio.turn(angle)
            frame = np.empty((height, width, 4), np.float32)
            studio.world.render(camera, time=time, samples=samples, out=frame)
            save_image(chain.apply(frame, time=time) if chain else frame, target, overwrite=force)
        else:
            save_image(picture(0, 0), target, overwrite=force)
