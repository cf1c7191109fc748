import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from shadeloom import backends
from shadeloom.errors import BackendError

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
os.environ["SDL_AUDIODRIVER"] = "dummy"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def lacking(what):
    (pytest.fail if os.environ.get("SHADELOOM_TEST_EVERYTHING") else pytest.skip)(what)


@cache
def gl_trouble():
    try:
        backends.load("gl").describe()
    except BackendError as error:
        return str(error)
    return None


def pytest_runtest_setup(item):
    if item.get_closest_marker("gl") and gl_trouble():
        lacking(gl_trouble())


@pytest.fixture(params=["cpu", pytest.param("gl", marks=pytest.mark.gl)], scope="session")
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def samples():
    """Public sample files, which are kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("no ../shared/samples")
    return folder


@pytest.fixture(scope="session")
def display():
    """The environment for a program that opens a window, on an X server of its own."""
    if not shutil.which("Xvfb") or gl_trouble():
        lacking("no Xvfb, or no GL driver")
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1600x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        with os.fdopen(read) as pipe:
            number = pipe.readline().strip()
        yield {**os.environ, "DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}
        server.terminate()


@pytest.fixture(scope="session")
def validate_glsl(tmp_path_factory):
    """Checks (vertex, fragment) pairs with Khronos's reference compiler."""

    def validate(programs):
        if not shutil.which("glslangValidator"):
            lacking("no glslangValidator")
        folder = tmp_path_factory.mktemp("glsl")
        for stage, texts in zip(("vert", "frag"), zip(*programs, strict=True), strict=True):
            for index, text in enumerate(set(texts)):
                assert text.startswith("#version 330 core\n")
                (folder / f"{index}.{stage}").write_text(text)
        result = subprocess.run(["glslangValidator", *folder.iterdir()], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout

    return validate


@pytest.fixture(scope="session", autouse=True)
def every_shader_is_valid(validate_glsl):
    """Whatever shader any test got a driver to accept must also be standard GLSL."""
    if gl_trouble() or not (shutil.which("glslangValidator") or os.environ.get("SHADELOOM_TEST_EVERYTHING")):
        yield
        return
    from shadeloom.backends.gl.device import Device

    seen, link = set(), Device.program

    def recording(self, vertex, fragment):
        program = link(self, vertex, fragment)
        seen.add((vertex, fragment))
        return program

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Device, "program", recording)
        yield
    if seen:
        validate_glsl(seen)
