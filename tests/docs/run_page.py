"""Runs a Markdown page's Python blocks in order, as one program: `python run_page.py PAGE`."""

import re
import sys
import textwrap
import types
from itertools import count
from pathlib import Path

FRAMES = 5
_BLOCK = re.compile(r"^( *)```(?:python|py)\b[^\n]*\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def blocks(page):
    """Each after enough empty lines that a traceback gives the page's own line."""
    text = Path(page).read_text(encoding="utf-8")
    return [
        "\n" * text.count("\n", 0, each.start(2)) + textwrap.dedent(each[2]) for each in _BLOCK.finditer(text)
    ]


def close_windows_soon():
    import pygame

    def closing(read, calls):
        def wrapper(*args, **kwargs):
            if next(calls) % FRAMES == 0:
                pygame.event.post(pygame.event.Event(pygame.QUIT))
            return read(*args, **kwargs)

        return wrapper

    for name in ("get", "peek", "poll", "wait"):
        setattr(pygame.event, name, closing(getattr(pygame.event, name), count(1)))


def main(page):
    found = blocks(page)
    if any("pygame" in block for block in found):
        close_windows_soon()
    sys.argv, sys.path[0] = [page], str(Path.cwd())
    program = sys.modules["__main__"] = types.ModuleType("__main__")
    for block in found:
        try:
            exec(compile(block, page, "exec"), vars(program))
        except SystemExit as stop:
            if stop.code:
                raise


if __name__ == "__main__":
    main(sys.argv[1])
