from fractions import Fraction

import av
import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def make_video():
    """Writes RGB frames with PyAV alone. Times are in milliseconds."""

    def make(path, frames, times=None, *, codec="ffv1", pixels="yuv420p", sound=None, turn=None, **tags):
        with av.open(path, "w") as file:
            file.metadata["title"] = "Été"
            options = {"crf": "10", "g": "4"} if codec == "libx264" else {}
            stream = file.add_stream(codec, 25, options, time_base=Fraction(1, 1000))
            height, width = frames[0].shape[:2]
            for name, value in dict(tags, width=width, height=height, pix_fmt=pixels).items():
                setattr(stream.codec_context, name, value)
            if turn:
                stream.set_display_rotation(*turn)
            times = times or range(0, 40 * len(frames), 40)
            audio = sound and file.add_stream(sound, 48000, layout="mono")
            for rgb, time in zip(frames, times, strict=True):
                frame = av.VideoFrame.from_ndarray(rgb, "rgba" if rgb.shape[2] == 4 else "rgb24").reformat(
                    format=pixels,
                    dst_colorspace={1: "ITU709", 6: "ITU601", 9: "BT2020"}.get(tags.get("colorspace")),
                    dst_color_range=tags.get("color_range"),
                )
                frame.pts, frame.duration, frame.time_base = time, 40, Fraction(1, 1000)
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
            if audio:
                seconds = np.arange(48 * (times[-1] + 40)) / 48000
                sweep = (0.5 * np.sin(2 * np.pi * (300 + 900 * seconds) * seconds)).astype(np.float32)
                samples = av.AudioFrame.from_ndarray(sweep[None], "flt", "mono")
                samples.sample_rate, samples.pts, samples.time_base = 48000, 0, Fraction(1, 48000)
                file.mux(audio.encode(samples) + audio.encode())
        return path

    return make
