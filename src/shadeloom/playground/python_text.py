"""A look as Python to paste into a program."""

import ast
from typing import Any

import numpy as np

from shadeloom import fx
from shadeloom.effect import Chain, Effect
from shadeloom.params.declare import Parameter
from shadeloom.params.text import as_text, storing


class _Variable(str):
    __repr__ = str.__str__


def as_python(look: Effect) -> str:
    """An array cannot be written out, so it becomes a variable, with a comment that says so."""
    arrays: dict[int, _Variable] = {}
    notes = []

    def stored(parameter: Parameter, literal: Any) -> Any:
        if not isinstance(literal, np.ndarray) or literal is parameter.default:
            return literal
        if id(literal) not in arrays:
            name = parameter.role.lower().replace(".", "_")
            name = arrays[id(literal)] = _Variable(
                f"{name}_{len(arrays)}" if name in arrays.values() else name
            )
            notes.append(
                f"# Set {name} to an {as_text(literal)[1:-1]}, or save the look and use sl.load_look."
            )
        return arrays[id(literal)]

    token = storing.set(stored)
    try:
        trees = [ast.parse(repr(effect), mode="eval") for effect in list(look) or [look]]
    finally:
        storing.reset(token)

    classes = {type(effect).__name__: type(effect) for effect in look._nested()}
    imports = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            name, cls = node.func.id, classes.get(node.func.id)
            if cls and getattr(fx, name, None) is cls:
                imports.add("from shadeloom import fx")
                node.func.id = f"fx.{name}"
            elif cls and cls is not Chain:
                imports.add(f"from {cls.__module__.removeprefix('shadeloom_effects_')} import {name}")
            elif name in ("Chain", "Keys"):
                imports.add("import shadeloom as sl")
                node.func.id = f"sl.{name}"
    parts = [ast.unparse(tree) for tree in trees]
    chain = parts[0] if len(parts) == 1 else "(\n    " + "\n    | ".join(parts) + "\n)"
    head = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*head, "", *notes, f"look = {chain}", ""])
