"""Telling which of a parameter's strings name files."""

from collections.abc import Callable
from typing import Any

from shadeloom.assets.shader import is_source
from shadeloom.data.named import is_name
from shadeloom.params.kinds import Kind


def with_paths(kind: Kind, value: Any, change: Callable[[str], str]) -> Any:
    """A parameter's literal, with `change` applied to each path in it."""
    if not kind.takes_paths:
        return value
    if isinstance(value, list | tuple):
        return type(value)(with_paths(kind, each, change) for each in value)
    if isinstance(value, dict):
        return {key: with_paths(kind, each, change) for key, each in value.items()}
    if not isinstance(value, str) or (kind.name == "GLSL" and is_source(value)):
        return value
    return value if kind.name in ("gradient", "palette") and is_name(value) else change(value)
