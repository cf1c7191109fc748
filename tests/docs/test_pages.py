"""Every Python block in the manual runs, and every link leads somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_NEEDS_GL = re.compile(r"""Glsl\(|shadeloom\.scene|import scene|moderngl\.|backend=["']gl""")


def run(page, folder):
    environment = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
    return subprocess.run(
        [sys.executable, Path(__file__).with_name("run_page.py"), page],
        cwd=folder,
        env=environment | {"SDL_VIDEODRIVER": "dummy"},
        capture_output=True,
        text=True,
        timeout=300,
    )


def with_code():
    for page in PAGES:
        if "```py" in (text := page.read_text(encoding="utf-8")):
            yield pytest.param(page, id=page.name, marks=[pytest.mark.gl] * bool(_NEEDS_GL.search(text)))


@pytest.mark.parametrize("page", list(with_code()))
def test_the_code_runs(page, tmp_path):
    result = run(page, tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_a_main_loop_ends_and_a_later_mistake_is_found_at_its_line(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "```python\nimport pygame\npygame.display.set_mode((8, 8))\nframes = 0\n"
        "while True:\n    frames += 1\n"
        "    if any(event.type == pygame.QUIT for event in pygame.event.get()):\n"
        "        raise SystemExit\n```\n"
        "```text\nnot Python\n```\n"
        "- In a list:\n  ```python\n  raise ValueError(frames)\n  ```\n"
    )
    result = run(page, tmp_path)
    assert result.returncode == 1
    assert 'page.md", line 15' in result.stderr
    assert "ValueError: 5" in result.stderr
