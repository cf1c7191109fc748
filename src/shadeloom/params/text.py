"""Parameter values as text, and whether two are the same."""

import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np

# While a look is saved: from a parameter and its literal to what the file holds in its place.
storing: ContextVar[Callable[[Any, Any], Any] | None] = ContextVar("storing", default=None)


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
    if isinstance(literal, dict):
        return "{" + ", ".join(f"{as_text(key)}: {as_text(each)}" for key, each in literal.items()) + "}"
    return repr(literal)


def same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return type(a) is type(b) and a.dtype == b.dtype and np.array_equal(a, b, equal_nan=True)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    return bool(a == b or (a != a and b != b))
