"""Arrays with forbidden pages right against them, so that touching one byte too many crashes."""

import ctypes
import mmap

import numpy as np

_GUARD = 16 * mmap.PAGESIZE


def guarded(array, side):
    """A copy whose first byte (`side="start"`) or last byte lies against a guard."""
    size = -(-array.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * _GUARD), np.uint8)
    for offset in (0, _GUARD + size):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + offset), _GUARD, 0) == 0
    start = _GUARD if side == "start" else _GUARD + size - array.nbytes
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
