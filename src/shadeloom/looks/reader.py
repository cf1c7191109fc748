"""From a look's text to its effects."""

import ast
import os
import warnings
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from shadeloom.data.keys import Keys
from shadeloom.data.named import is_name
from shadeloom.effect import Chain, Effect
from shadeloom.errors import BadTypeError, BadValueError, Error, suggest
from shadeloom.formats.arrays import read_array
from shadeloom.looks.known import known_effects
from shadeloom.looks.paths import with_paths
from shadeloom.params.declare import Parameter
from shadeloom.params.kinds import Choice

MAX_TEXT = 1_000_000
MAX_EFFECTS = 256
MAX_NESTING = 32
_EXAMPLE = """as in 'Hsv(hue=20) | Lut("film.cube")'"""
_WORDS = {"true": True, "false": False, "none": None}


def parse_look(text: str) -> Effect:
    """The look that an expression describes, such as `Hsv(hue=20) | Lut("film.cube")`."""
    if not isinstance(text, str):
        raise BadTypeError(f"a look's text is a str, not {type(text).__name__}")
    return Reader(text).look()


class Reader:
    """Paths are taken from `folder`, if there is one."""

    def __init__(self, text: str, folder: Path | None = None) -> None:
        if len(text) > MAX_TEXT:
            raise BadValueError(f"the look has {len(text):,} characters; the limit is {MAX_TEXT:,}")
        self.text = "(\n" + text.removeprefix("\ufeff") + "\n)"  # in brackets, a look may span lines
        self.folder = folder
        self.effects = known_effects()
        self.count = 0
        self.line = 0  # of what is being read, once there is a tree

    def look(self) -> Effect:
        look = self.value(self._parsed(), 0)
        if not isinstance(look, Effect):
            raise BadValueError(f"a look is one or more effects, {_EXAMPLE}")
        return look

    def _parsed(self) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):  # about a backslash in a Windows path
                return ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            lines = self.text.splitlines()
            line = min(max(error.lineno or 2, 2), len(lines) - 1)
            where = f"line {line - 1} of the look, {lines[line - 1].strip()[:60]!r}"
            problem = error.msg.replace("forgot a comma", "forgot a comma, or a | between effects")
            raise BadValueError(f"cannot read {where}: {problem}; write it {_EXAMPLE}") from None
        except ValueError as error:
            raise BadValueError(f"cannot read the look: {error}") from None
        except (RecursionError, MemoryError):  # the parser's own limits
            raise BadValueError(
                f"the look is past its limits ({MAX_EFFECTS} effects, nested {MAX_NESTING} deep)"
            ) from None

    def tree(self) -> ast.expr | None:
        """None if the text is not an expression."""
        try:
            return self._parsed()
        except BadValueError:
            return None

    def value(self, node: ast.expr, depth: int) -> Any:
        self.line = node.lineno - 1
        if depth > MAX_NESTING:
            raise BadValueError(f"the look is nested more than {MAX_NESTING} deep")
        match node:
            case ast.Constant(value=str() | int() | float() | None):
                return node.value
            case ast.UnaryOp(
                op=ast.USub() | ast.UAdd(), operand=ast.Constant(value=int() | float() as number)
            ):
                return -number if isinstance(node.op, ast.USub) else number
            case ast.List(elts=items):
                return [self.value(item, depth + 1) for item in items]
            case ast.Tuple(elts=items):
                return tuple(self.value(item, depth + 1) for item in items)
            case ast.Dict():
                return self.mapping(node, depth + 1)
            case ast.BinOp(op=ast.BitOr()):
                return Chain(*(self.value(link, depth + 1) for link in _links(node)))
            case ast.Call(
                func=ast.Name(id="float"), args=[ast.Constant(value="inf" | "-inf" | "nan" as word)]
            ):
                return float(word)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(value=ast.Name(id="fx" | "sl"), attr=name)):
                return self.call(name, node, depth + 1)
            case ast.Name(id=name) if name.lower() in _WORDS:
                return _WORDS[name.lower()]
            case ast.Name(id=name) if name in self.effects:
                raise BadValueError(f"{name} needs brackets: write {name}()")
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id=name)) if depth:
                raise BadValueError(f"{self.source(node)} is not a value; put text and file names in quotes")
            case ast.Name(id=name):
                raise BadValueError(f"{self.effect_class(name).__name__} needs brackets: write {name}()")
        raise BadValueError(
            f"{self.source(node)} is not allowed in a look, which holds only effects, numbers, text and lists"
        )

    def mapping(self, node: ast.Dict, depth: int) -> dict[Any, Any]:
        found = {}
        for key_node, value_node in zip(node.keys, node.values, strict=True):
            key = key_node and self.value(key_node, depth)
            parts = key if isinstance(key, tuple) else [key]
            if not all(isinstance(part, str | int | float) for part in parts) or key in found:
                raise BadValueError(f"in {self.source(node)}, give each key once, as a number or text")
            found[key] = self.value(value_node, depth)
        return found

    def call(self, name: str, node: ast.Call, depth: int) -> Any:
        if helper := {"keys": self.keys, "array": self.array}.get(name.lower()):
            return helper(node, *self.arguments(node, ("keys", "ease", "loop"), depth))
        cls = self.effect_class(name)
        self.count += 1
        if self.count > MAX_EFFECTS:
            raise BadValueError(f"the look has more than {MAX_EFFECTS} effects")
        args, named = self.arguments(node, cls.parameters, depth)
        positional = [each for each in cls.parameters.values() if not each.kw_only]
        searched = bool(named.get("assets"))
        args[: len(positional)] = [
            self.fitted(*each, searched) for each in zip(positional, args, strict=False)
        ]
        named = {key: self.fitted(cls.parameters.get(key), value, searched) for key, value in named.items()}
        try:
            return cls(*args, **named)
        except Error:
            raise
        except (TypeError, ValueError, OverflowError) as error:  # an effect may have its own __init__
            raise BadValueError(f"cannot make {self.source(node)}: {error}") from error

    def arguments(self, node: ast.Call, known: Iterable[str], depth: int) -> tuple[list[Any], dict[str, Any]]:
        names = [_as_spelt(keyword.arg or "", known) for keyword in node.keywords]
        if not all(names) or len(set(names)) < len(names):
            raise BadValueError(f"in {self.source(node)}, give each parameter once, as name=value")
        args = [self.value(arg, depth) for arg in node.args]
        values = [self.value(keyword.value, depth) for keyword in node.keywords]
        self.line = node.lineno - 1
        return args, dict(zip(names, values, strict=True))

    def keys(self, node: ast.Call, args: list[Any], named: dict[str, Any]) -> Keys:
        try:
            return Keys(*args, **named)
        except Error:
            raise
        except TypeError:
            form = 'Keys({time: value, ...}, ease="smooth", loop=False)'
            raise BadTypeError(f"write {self.source(node)} as {form}") from None

    def array(self, node: ast.Call, args: list[Any], named: dict[str, Any]) -> Any:
        if named or len(args) != 1 or not isinstance(args[0], str):
            raise BadTypeError(f'write {self.source(node)} as Array("pixels.npy")')
        return read_array(self.path(args[0]))

    def fitted(self, parameter: Parameter | None, value: Any, searched: bool) -> Any:
        """With no parameter it is a shader's own uniform. `searched` says that the effect has assets."""
        if not isinstance(value, str):
            return with_paths(parameter.kind, value, self.path) if parameter else value
        if searched and (parameter is None or "assets" in parameter.kind.options):
            return self.path(value) if os.path.isfile(self.path(value)) else value  # noqa: PTH113
        if parameter is None:
            return value if is_name(value) else self.path(value)
        if isinstance(parameter.kind, Choice):
            return _as_spelt(value, parameter.kind.choices)
        return with_paths(parameter.kind, value, self.path)

    def path(self, text: str) -> str:
        return text if self.folder is None else os.path.normpath(self.folder / text)

    def effect_class(self, name: str) -> type[Effect]:
        if _as_spelt(name, self.effects) not in self.effects:
            self.effects = known_effects(installed=True)
        if cls := self.effects.get(_as_spelt(name, self.effects)):
            return cls
        hint = suggest(name, sorted(self.effects))
        if not hint.endswith("?"):
            hint = "`shadeloom effects` lists them, and --effects FILE.py loads your own"
        raise BadValueError(f"there is no effect {name!r}; {hint}")

    def source(self, node: ast.expr) -> str:
        return repr((ast.get_source_segment(self.text, node) or "")[:60])


def _as_spelt(word: str, known: Iterable[Hashable]) -> str:
    """The known word that this one is, in whatever letter case."""
    matches = [each for each in known if isinstance(each, str) and each.lower() == word.lower()]
    return word if word in matches or not matches else matches[-1]


def _links(node: ast.expr) -> list[ast.expr]:
    links = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        links.append(node.right)
        node = node.left
    return [node, *reversed(links)]
