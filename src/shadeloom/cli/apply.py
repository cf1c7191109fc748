"""`shadeloom apply`."""

from typing import Annotated, Any, cast

import typer

from shadeloom.cli.options import BackendOption, EffectsOption, ForceOption, LookText, look_with
from shadeloom.cli.terminal import complain, progress_bar, working
from shadeloom.errors import BadValueError
from shadeloom.formats.video import Hdr


def _option(panel: str, help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


def _seconds(help: str) -> Any:
    return _option("Time", help, metavar="SECONDS")


def apply(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="IN...", help="An image, an animation, a video, in_%04d.png, a folder or a glob."
        ),
    ],
    target: Annotated[
        str, typer.Argument(metavar="OUT", help="A file, whose extension picks the format, or a folder.")
    ],
    look: LookText,
    time: Annotated[str | None, _seconds("Draw only the frame at this moment.")] = None,
    frame: Annotated[int | None, _option("Time", "Draw only this frame or page, counting from 0.")] = None,
    start: Annotated[str | None, _seconds("Where to start, as 90.5 or 1:30.5.")] = None,
    end: Annotated[str | None, _seconds("Where to stop.")] = None,
    duration: Annotated[str | None, _seconds("How long to go on. It makes a clip of a still.")] = None,
    fps: Annotated[float | None, _option("Time", "Frames a second; 30 for stills and sequences.")] = None,
    hdr: Annotated[
        Hdr | None,
        _option("Output", "For HDR video: convert to SDR, keep its numbers, or a LUT converts it."),
    ] = None,
    codec: Annotated[str | None, _option("Output", "h264, prores, vp9 or lossless.")] = None,
    quality: Annotated[int | None, _option("Output", "From 1 to 100, for video, JPEG and WebP.")] = None,
    codec_option: Annotated[
        list[str] | None, _option("Output", "One of FFmpeg's, as in preset=fast.", metavar="NAME=VALUE")
    ] = None,
    plays: Annotated[
        int | None, _option("Output", "How many times an animation plays; 0 is for ever.")
    ] = None,
    dither: Annotated[bool, _option("Output", "Whether a GIF of over 256 colours is dithered.")] = True,
    metadata: Annotated[
        bool, _option("Output", "Whether tags such as the camera and the place are kept.")
    ] = True,
    background: Annotated[
        str | None, _option("Output", "Lay transparent pixels over this.", metavar="COLOR")
    ] = None,
    format: Annotated[str | None, _option("Output", "The extension for a folder's results.")] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", help="Files at once; one a core by default.")
    ] = None,
    effects: EffectsOption = None,
    backend: BackendOption = "auto",
    force: ForceOption = False,
) -> None:
    """Run a look over images, animations, video or folders."""
    from shadeloom.jobs import SomeFilesFailedError, process

    try:
        with working(), progress_bar() as progress:
            process(
                sources,
                target,
                look_with(look, effects),
                time=_as_seconds("--time", time),
                frame=frame,
                start=_as_seconds("--start", start),
                end=_as_seconds("--end", end),
                duration=_as_seconds("--duration", duration),
                fps=fps,
                hdr=hdr,
                codec=cast(Any, codec),
                quality=quality,
                codec_options=dict(map(_name_and_value, codec_option or ())),
                plays=plays,
                dither=dither,
                metadata=metadata,
                background=background,
                format=format,
                jobs=jobs,
                backend=backend,
                overwrite=force,
                progress=progress,
                on_failure=complain,
            )
    except SomeFilesFailedError as error:
        complain(f"{len(error.failures)} failed, and {len(error.written)} written")
        raise typer.Exit(1) from None


def _as_seconds(option: str, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        parts = [float(part) for part in reversed(text.split(":", 2))]
    except ValueError:
        raise BadValueError(f"{option} cannot be {text!r}; write seconds as 90.5 or 1:30.5") from None
    return sum(part * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))


def _name_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadValueError(f"--codec-option cannot be {text!r}; write it as in preset=fast")
    return name, value
