"""The `.cube` LUT format, in its Iridas and Resolve dialects: 1D, 3D, or a 1D shaper and then 3D."""

from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, bad_line, excerpt, quoted, read_lines

MAX_CUBE_SIZE = 256
MAX_SHAPER_SIZE = 1 << 20
MAX_FILE_BYTES = 1 << 29

_SIZE_LIMITS = {"LUT_1D_SIZE": MAX_SHAPER_SIZE, "LUT_3D_SIZE": MAX_CUBE_SIZE}
_VALUE_COUNTS = {"DOMAIN_MIN": 3, "DOMAIN_MAX": 3, "LUT_1D_INPUT_RANGE": 2, "LUT_3D_INPUT_RANGE": 2}
_ROW_STARTS = frozenset("0123456789+-.")


def unit_domain() -> NDArray[np.float64]:
    return np.array([[0.0, 0.0, 0.0], [1.0, 1.0, 1.0]])


@dataclass(frozen=True, eq=False)
class ColorTable:
    """A curve for each channel, a 3D table, or the one and then the other.

    A domain is two rows, the inputs that land on the first entry and on the last.
    """

    shaper: NDArray[np.float32] | None = None  # (M, 3)
    shaper_domain: NDArray[np.float64] = field(default_factory=unit_domain)
    cube: NDArray[np.float32] | None = None  # (N, N, N, 3), indexed [r, g, b]
    cube_domain: NDArray[np.float64] = field(default_factory=unit_domain)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ColorTable) and all(
            np.array_equal(getattr(self, each.name), getattr(other, each.name)) for each in fields(self)
        )

    def __hash__(self) -> int:
        return hash(tuple(None if table is None else len(table) for table in (self.shaper, self.cube)))


@dataclass
class _Header:
    path: StrPath
    values: dict[str, list[float]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    def read(self, number: int, line: str) -> None:
        if line[:5].upper() == "TITLE":
            return
        keyword, *words = line.partition("#")[0].upper().split()
        if keyword in _SIZE_LIMITS:
            values, limit = _numbers(words, 1), _SIZE_LIMITS[keyword]
            if values is None or not (2 <= values[0] <= limit and values[0].is_integer()):
                raise bad_line(self.path, number, f"{excerpt(line)} needs one whole number from 2 to {limit}")
        elif keyword in _VALUE_COUNTS:
            if (values := _numbers(words, _VALUE_COUNTS[keyword])) is None:
                raise bad_line(self.path, number, f"{excerpt(line)} needs {_VALUE_COUNTS[keyword]} numbers")
        else:
            problem = "is neither three numbers nor a keyword that we support; correct it, or put # before it"
            raise bad_line(self.path, number, f"{excerpt(line)} {problem}")
        if self.values.setdefault(keyword, values) != values:
            raise bad_line(self.path, number, f"{keyword} contradicts line {self.lines[keyword]}; keep one")
        self.lines[keyword] = number

    def size(self, table: str) -> int:
        return int(self.values.get(f"LUT_{table}_SIZE", [0])[0])

    def domain(self, table: str) -> NDArray[np.float64]:
        domain, line = unit_domain(), 0
        if not self.size(table):
            return domain
        if table == "1D" or not self.size("1D"):  # DOMAIN describes the input, so the first table
            for row, keyword in enumerate(("DOMAIN_MIN", "DOMAIN_MAX")):
                if keyword in self.values:
                    domain[row], line = self.values[keyword], self.lines[keyword]
        if (keyword := f"LUT_{table}_INPUT_RANGE") in self.values:
            ranged = np.repeat(np.array(self.values[keyword])[:, None], 3, axis=1)
            if line and not np.array_equal(ranged, domain):
                raise bad_line(self.path, self.lines[keyword], f"{keyword} contradicts line {line}; keep one")
            domain, line = ranged, self.lines[keyword]
        if not (domain[0] < domain[1]).all():
            raise bad_line(self.path, line, "each minimum of the domain must be below its maximum")
        return domain


def read_cube(path: StrPath) -> ColorTable:
    header = _Header(path)
    rows: list[str] = []
    numbers: list[int] = []
    for number, line in read_lines(path, limit=MAX_FILE_BYTES):
        if line[0] in _ROW_STARTS:
            if not header.values:
                raise bad_line(path, number, "numbers before the size; start with LUT_3D_SIZE or LUT_1D_SIZE")
            rows.append(line)
            numbers.append(number)
        elif line[0] != "#":
            header.read(number, line)

    shaper_size, cube_size = header.size("1D"), header.size("3D")
    expected = shaper_size + cube_size**3
    if not expected:
        raise BadFileError(f"{quoted(path)} has no LUT_3D_SIZE or LUT_1D_SIZE; check that it is a .cube LUT")
    if len(rows) > expected:
        raise bad_line(path, numbers[expected], f"more rows than the {expected} declared; correct the size")
    if len(rows) < expected:
        last = numbers[-1] if numbers else max(header.lines.values())
        raise bad_line(path, last, f"the table ends after {len(rows)} of {expected} rows; export it again")
    if (table := _table(rows)) is None:
        bad = _first_bad_row(rows)
        raise bad_line(path, numbers[bad], f"{excerpt(rows[bad])} must be three finite numbers, as '0 0.5 1'")

    shaper = table[:shaper_size].copy() if shaper_size else None
    red_fastest = table[shaper_size:].reshape(cube_size, cube_size, cube_size, 3)
    cube = np.ascontiguousarray(red_fastest.transpose(2, 1, 0, 3)) if cube_size else None
    return ColorTable(shaper, header.domain("1D"), cube, header.domain("3D"))


def identity_cube(size: int) -> NDArray[np.float32]:
    axis = np.linspace(0, 1, size, dtype=np.float32)
    return np.stack(np.meshgrid(axis, axis, axis, indexing="ij"), axis=-1)


def cube_text(file: ColorTable, title: str, *, number: str = "%.9g") -> str:
    """By default the numbers read back exactly."""
    plain = "".join(each if " " <= each <= "~" and each not in '"\\' else "_" for each in title)
    lines = [f'TITLE "{plain[:200]}"']
    stages = {"1D": (file.shaper, file.shaper_domain), "3D": (file.cube, file.cube_domain)}
    tables = []
    for name, (table, domain) in stages.items():
        if table is None:
            continue
        lines.append(f"LUT_{name}_SIZE {len(table)}")
        low, high = (" ".join(map(repr, end)) for end in domain.tolist())
        if (domain != domain[:, :1]).any():
            lines += [f"DOMAIN_MIN {low}", f"DOMAIN_MAX {high}"]
        elif domain[:, 0].tolist() != [0, 1]:
            lines.append(f"LUT_{name}_INPUT_RANGE {low.split()[0]} {high.split()[0]}")
        tables += [table] if name == "1D" else list(table.transpose(2, 1, 0, 3))
    row = f"{number} {number} {number}\n"
    rows = (row * (table.size // 3) % tuple(table.ravel().tolist()) for table in tables)
    return "\n".join(lines) + "\n" + "".join(rows)


def _numbers(words: list[str], count: int) -> list[float] | None:
    try:
        values = [float(word) for word in words]
    except ValueError:
        return None
    return values if len(values) == count and all(abs(value) < 1e38 for value in values) else None


def _table(rows: list[str]) -> NDArray[np.float32] | None:
    try:
        with np.errstate(over="ignore"):
            table = np.loadtxt(rows, np.float32, ndmin=2)
    except ValueError:
        return None
    return table if table.shape == (len(rows), 3) and np.isfinite(table).all() else None


def _first_bad_row(rows: list[str]) -> int:
    """By halving, so that the parser that refused the table also names the row."""
    start, end = 0, len(rows)
    while end - start > 1:
        middle = (start + end) // 2
        start, end = (start, middle) if _table(rows[start:middle]) is None else (middle, end)
    return start
