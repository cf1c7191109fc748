"""The LUT formats that OpenColorIO reads for us, as a shaper and a cube."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadFileError
from shadeloom.formats.cube import ColorTable, identity_cube, unit_domain
from shadeloom.formats.files import StrPath, as_path, quoted, read_bytes, read_lines

OTHER_LUT_EXTENSIONS = (".3dl", ".csp", ".clf", ".ctf", ".spi1d", ".spi3d", ".lut", ".cub", ".itx", ".vf")
MAX_FILE_BYTES = 1 << 28

_XML = (".clf", ".ctf")
_CASES: dict[str, Callable[[str], str]] = {".csp": str.upper, ".spi3d": str.upper, ".spi1d": str.capitalize}
_SHAPER_SIZE, _FEWEST_CELLS = 65536, 64


def read_other_lut(path: StrPath) -> ColorTable:
    """Tables are kept exactly. Formulas, as a CLF may hold, are sampled for inputs from 0 to 1."""
    import tempfile

    try:
        import PyOpenColorIO as ocio
    except ImportError:
        raise BadFileError(
            f"{quoted(path)} needs OpenColorIO; `pip install opencolorio`, or convert it to .cube"
        ) from None
    with tempfile.TemporaryDirectory() as folder:  # a new name also gets round the library's cache
        copy = Path(folder, "lut" + as_path(path).suffix.lower())
        copy.write_bytes(_tidied(path, copy.suffix))
        try:
            file = ocio.FileTransform(str(copy), interpolation=ocio.INTERP_BEST)
            table = _tables(ocio, list(ocio.Config.CreateRaw().getProcessor(file).createGroupTransform()))
        except (ocio.Exception, ocio.ExceptionMissingFile, ValueError) as error:
            reason = " ".join(str(error).replace(str(copy), "").split()).rpartition("failed with: ")[2]
            raise BadFileError(
                f"{quoted(path)} is not a valid LUT ({reason[:200]}); export it again"
            ) from error
        finally:
            ocio.ClearAllCaches()
    if not all(np.isfinite(each).all() for each in (table.shaper, table.cube) if each is not None):
        raise BadFileError(f"{quoted(path)} gives NaN or infinity; every entry must be finite")
    return table


def _tidied(path: StrPath, extension: str) -> bytes:
    """The library is strict about a BOM, line endings, blank lines and letter case."""
    if extension in _XML:
        return read_bytes(path, limit=MAX_FILE_BYTES)
    case = _CASES.get(extension, str)
    lines = (case(" ".join(line.split())) for _, line in read_lines(path, limit=MAX_FILE_BYTES))
    return "".join(f"{line}\n" for line in lines).encode()


def _tables(ocio: Any, steps: list[Any]) -> ColorTable:
    def processor(some: list[Any]) -> Any:
        return ocio.Config.CreateRaw().getProcessor(ocio.GroupTransform(some))

    def through(some: list[Any], colors: NDArray[Any]) -> NDArray[np.float32]:
        colors = np.array(colors, np.float32, order="C")
        processor(some).getOptimizedCPUProcessor(ocio.OPTIMIZATION_LOSSLESS).applyRGB(colors)
        return colors

    mixing = [index for index, step in enumerate(steps) if processor([step]).hasChannelCrosstalk()]
    split = mixing[0] if mixing else len(steps)
    if mixing and not isinstance(steps[split], ocio.Lut3DTransform):
        split = 0  # only a table promises that the curves before it end in 0..1
    curves, rest = steps[:split], steps[split:]

    shaper, cube, domain = None, None, unit_domain()
    if curves or not rest:
        scales = len(steps) > 1 and isinstance(steps[0], ocio.MatrixTransform | ocio.RangeTransform)
        if scales and isinstance(steps[1], ocio.Lut1DTransform | ocio.Lut3DTransform):
            domain = _domain(ocio, steps[0])
        shaper = through(curves, np.linspace(domain[0], domain[1], _SHAPER_SIZE))
    if rest:
        cells = rest[0].getGridSize() - 1 if isinstance(rest[0], ocio.Lut3DTransform) else 1
        if len(rest) > 1 or not isinstance(rest[0], ocio.Lut3DTransform):
            cells *= -(-_FEWEST_CELLS // cells)  # whole cells, so that the table's own entries stay
        cube = through(rest, identity_cube(cells + 1))
    return ColorTable(shaper, domain, cube)


def _domain(ocio: Any, scaling: Any) -> NDArray[np.float64]:
    """The inputs that a step takes to the two ends of the table after it."""
    if isinstance(scaling, ocio.MatrixTransform):
        domain = (unit_domain() - scaling.getOffset()[:3]) / np.array(scaling.getMatrix()[:11:5])
    else:
        domain = np.array([[scaling.getMinInValue()] * 3, [scaling.getMaxInValue()] * 3])
    return domain if np.isfinite(domain).all() and (domain[0] < domain[1]).all() else unit_domain()
