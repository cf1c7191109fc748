"""OpenColorIO, as a second reader of LUT files."""

import pytest


def library():
    return pytest.importorskip("PyOpenColorIO")


def through_file(path, colors, interpolation):
    ocio = library()
    ocio.ClearAllCaches()
    how = {"tetrahedral": ocio.INTERP_TETRAHEDRAL, "trilinear": ocio.INTERP_LINEAR, "best": ocio.INTERP_BEST}
    file = ocio.FileTransform(str(path.absolute()), interpolation=how[interpolation])
    colors = colors.copy()
    ocio.Config.CreateRaw().getProcessor(file).getOptimizedCPUProcessor(ocio.OPTIMIZATION_NONE).applyRGB(
        colors
    )
    return colors
