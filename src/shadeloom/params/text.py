"""Parameter values as text, and whether two are the same."""

import math
from typing import Any

import numpy as np


def as_text(literal: Any) -> str:
    """Python for a value, except that pixels print as their size."""
    if isinstance(literal, np.ndarray):
        return f"<array {'x'.join(map(str, literal.shape))}>"
    if isinstance(literal, float) and not math.isfinite(literal):
        return f"float('{literal}')"
    if isinstance(literal, list):
        return f"[{', '.join(map(as_text, literal))}]"
    if isinstance(literal, tuple):
        return f"({', '.join(map(as_text, literal))}{',' * (len(literal) == 1)})"
    return repr(literal)


def same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return type(a) is type(b) and a.dtype == b.dtype and np.array_equal(a, b, equal_nan=True)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    return bool(a == b or (a != a and b != b))
