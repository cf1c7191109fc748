"""NumPy's `.npy` files, which keep any pixels exactly."""

import io

import numpy as np

from shadeloom.errors import BadFileError
from shadeloom.formats.files import StrPath, accessing, as_path, quoted
from shadeloom.formats.pixels import MAX_PIXELS, Pixels


def read_array(path: StrPath) -> Pixels:
    """Numbers only: a pickle is never loaded."""
    with accessing(path, "read"):
        file = as_path(path)
        try:
            mapped = np.lib.format.open_memmap(file, mode="r")  # type: ignore[no-untyped-call,unused-ignore]
        except OSError:
            raise
        except Exception as error:  # the header's parser raises many built-in types
            raise BadFileError(f"{quoted(path)} is not a .npy array of numbers; save it again") from error
    if mapped.dtype.kind not in "biuf" or mapped.size > 4 * MAX_PIXELS:
        raise BadFileError(f"{quoted(path)} must hold numbers, for at most {MAX_PIXELS:,} pixels")
    return np.array(mapped)


def array_bytes(array: Pixels) -> bytes:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()
