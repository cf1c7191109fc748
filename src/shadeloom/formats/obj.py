"""OBJ and MTL text, put in the one form that trimesh reads rightly."""

import re
from typing import Any

# Only a line of numbers may end in a comment: 3ds Max has names such as "Material #25".
_COMMENT = re.compile(r"^((?:v[tn]?|f|K[adse]|Ns|d) [^#]*)?#.*")
_MAP_OPTION = re.compile(r"-([a-z_]+)((?: +(?:[-+]?[\d.]+|on|off))+| +\w+) +(?=\S)")


def tidied(data: bytes) -> bytes:
    """As UTF-8, with one kind of line ending, and without indents or comments."""
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
    lines = map(str.strip, text.replace("\t", " ").splitlines())
    text = "\n".join(["", *(_COMMENT.sub(r"\1", line) if "#" in line else line for line in lines)])
    return (_counted_forwards(text) if re.search(r"\nf [^-\n]*-", text) else text).encode()


def _counted_forwards(text: str) -> str:
    """A negative index counts back from its own line, and trimesh would count from the file's end."""
    counts, lines = {"v": 0, "vt": 0, "vn": 0}, text.split("\n")
    for number, line in enumerate(lines):
        keyword, _, corners = line.partition(" ")
        if keyword in counts:
            counts[keyword] += 1
        elif keyword == "f":
            lines[number] = "f " + " ".join(_corner(each, counts) for each in corners.split())
    return "\n".join(lines)


def _corner(corner: str, counts: dict[str, int]) -> str:
    indices = corner.split("/")
    for place, (index, count) in enumerate(zip(indices, counts.values(), strict=False)):
        if index.startswith("-"):
            indices[place] = str(range(1, count + 1)[int(index)])
    return "/".join(indices)


def split_map(statement: str) -> tuple[str, dict[str, Any]]:
    """The file in what follows `map_Kd`, and its options as the parameters of a `Texture`."""
    options = {}
    while option := _MAP_OPTION.match(statement):
        options[option[1]], statement = option[2].split(), statement[option.end() :]
    across, up = map(float, [*options.get("s", ()), 1, 1][:2])
    left, bottom = map(float, [*options.get("o", ()), 0, 0][:2])
    wrap = "clamp" if options.get("clamp") == ["on"] else "repeat"
    return statement, {"scale": (across, up), "offset": (left, 1 - up - bottom), "wrap": wrap}
