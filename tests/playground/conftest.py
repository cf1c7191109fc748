import ctypes
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

import shadeloom as sl

from support import smooth

PATIENCE = 60


@pytest.fixture
def photo(tmp_path, monkeypatch):
    """The pixels of photo.png, in an otherwise empty working folder."""
    monkeypatch.chdir(tmp_path)
    sl.save_image(pixels := smooth(120, 160, 3), "photo.png")
    return pixels


class Driver:
    """Someone at the playground, with a real mouse and keyboard, who sees only the screen."""

    def __init__(self, display, arguments):
        self.display = display
        script = Path(__file__).with_name("observed.py")
        self.process = subprocess.Popen([sys.executable, script, *arguments], env=display)

    def start(self):
        self.until(Path("state.json").exists)
        self.frames(2)
        self.window = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^Shadeloom$").split()[0]
        self.xdotool("windowmove", "--sync", self.window, 0, 0, "windowfocus", "--sync", self.window)

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.display, text=True, timeout=PATIENCE)

    def __getitem__(self, key):
        return json.loads(Path("state.json").read_text())[key]

    def until(self, condition):
        end = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None or condition(), "the playground has stopped"
            assert time.monotonic() < end, "waited in vain"
            time.sleep(0.005)

    def frames(self, count):
        last = self["frame"] + count
        self.until(lambda: self["frame"] >= last or self.process.poll() is not None)

    def do(self, *words, frames=2):
        self.xdotool(*words)
        self.frames(frames)

    def point(self, widget, x=0.5, y=0.5):
        self.until(lambda: widget in self["places"])
        left, top, right, bottom = self["places"][widget]
        return round(left + x * (right - left)), round(top + y * (bottom - top))

    def click(self, widget, x=0.5, y=0.5, button=1):
        self.do("mousemove", *self.point(widget, x, y))
        self.do("click", button, frames=3)

    def drag(self, start, end, button=1):
        self.do("mousemove", *start)
        self.do("mousedown", button)
        self.do("mousemove", *end)
        self.do("mouseup", button, frames=3)

    def menu(self, title, item):
        self.click(title)
        self.click(item)

    def key(self, keys):
        """As a quick hand does: the modifiers go up in the frame in which the key goes down."""
        *modifiers, key = keys.split("+")
        for modifier in modifiers:
            self.do("keydown", modifier)
        releases = (word for each in (*modifiers, key) for word in ("keyup", "--delay", 0, each))
        self.do("keydown", "--delay", 0, key, *releases, frames=3)

    def enter(self, text):
        """In place of what the field that has the keyboard holds."""
        self.key("ctrl+a")
        self.do("type", "--delay", 1, text)
        self.key("Return")

    def close(self):
        """As a window manager does for the close button."""
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = ctypes.c_void_p
        server = ctypes.c_void_p(x11.XOpenDisplay(self.display["DISPLAY"].encode()))
        protocols, delete = (
            x11.XInternAtom(server, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
        )
        event = (ctypes.c_long * 24)(33, 0, 1, 0, int(self.window), protocols, 32, delete)  # ClientMessage
        x11.XSendEvent(server, ctypes.c_ulong(int(self.window)), 0, ctypes.c_long(0), event)
        x11.XCloseDisplay(server)
        self.frames(4)

    def screen(self):
        return np.array(ImageGrab.grab(xdisplay=self.display["DISPLAY"]))

    def picture(self):
        """What the screen shows of the picture, one pixel for each of its own."""
        (left, top), (x, y, width, height), zoom = self.point("picture", 0, 0), self["picture"], self["zoom"]
        step = int(zoom)
        return self.screen()[top + y : top + y + int(height) : step, left + x : left + x + int(width) : step]

    def shows(self, pixels):
        self.xdotool("mousemove", 700, 4)  # away from any tooltip
        self.until(lambda: np.array_equal(self.picture(), pixels))


@pytest.fixture
def play(display, photo, request):
    if not shutil.which("xdotool"):
        request.config.pluginmanager.get_plugin(str(Path(__file__).parents[1] / "conftest.py")).lacking(
            "no xdotool"
        )
    drivers = []

    def start(*arguments):
        drivers.append(driver := Driver(display, arguments))
        driver.start()
        return driver

    yield start
    for driver in drivers:
        driver.process.kill()
        driver.process.wait()
