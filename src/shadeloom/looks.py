"""Reading a look from text. It is Python's syntax, but it is parsed and never run."""

import ast
from collections.abc import Iterator
from typing import Any

from shadeloom import fx
from shadeloom.effect import Chain, Effect
from shadeloom.errors import BadTypeError, BadValueError, suggest

MAX_TEXT = 1_000_000
MAX_EFFECTS = 256
MAX_NESTING = 32
_EXAMPLE = """as in 'Hsv(hue=20) | Lut("film.cube")'"""


def known_effects() -> dict[str, type[Effect]]:
    """Every effect class that this program has defined, by name. The built-in ones keep theirs."""

    def family(cls: type[Effect]) -> Iterator[type[Effect]]:
        for subclass in cls.__subclasses__():
            yield subclass
            yield from family(subclass)

    built_in = {name: each for name, each in vars(fx).items() if isinstance(each, type)}
    return {cls.__name__: cls for cls in family(Effect) if not cls.__name__.startswith("_")} | built_in


def parse_look(text: str) -> Effect:
    """The look that an expression describes, such as `Hsv(hue=20) | Lut("film.cube")`."""
    if not isinstance(text, str):
        raise BadTypeError(f"a look's text is a str, not {type(text).__name__}")
    if len(text) > MAX_TEXT:
        raise BadValueError(f"the look has {len(text):,} characters; the limit is {MAX_TEXT:,}")
    return _Reader(text.removeprefix("\ufeff")).look()


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = f"(\n{text}\n)"  # in brackets, a look may span lines and be indented
        self.effects = known_effects()
        self.count = 0

    def look(self) -> Effect:
        try:
            tree = ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            lines = self.text.splitlines()
            line = min(max(error.lineno or 2, 2), len(lines) - 1)
            where = f"line {line - 1} of the look, {lines[line - 1].strip()[:60]!r}"
            raise BadValueError(f"cannot read {where}: {error.msg}; write it {_EXAMPLE}") from None
        except (ValueError, RecursionError, MemoryError) as error:
            raise BadValueError(f"cannot read the look: {error or 'it is nested too deeply'}") from None
        look = self.value(tree, 0)
        if not isinstance(look, Effect):
            raise BadValueError(f"a look is one or more effects, {_EXAMPLE}")
        return look

    def value(self, node: ast.expr, depth: int) -> Any:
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
            case ast.BinOp(op=ast.BitOr()):
                return Chain(*(self.value(link, depth + 1) for link in _links(node)))
            case ast.Call(
                func=ast.Name(id="float"), args=[ast.Constant(value="inf" | "-inf" | "nan" as word)]
            ):
                return float(word)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(value=ast.Name(id="fx" | "sl"), attr=name)):
                return self.call(name, node, depth + 1)
            case ast.Name(id=name) if name in self.effects:
                raise BadValueError(f"{name} needs brackets: write {name}()")
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id=name)) if depth:
                raise BadValueError(f"{self.source(node)} is not a value; put text and file names in quotes")
            case ast.Name(id=name):
                raise self.unknown(name)
        raise BadValueError(
            f"{self.source(node)} is not allowed in a look, which holds only effects, numbers, text and lists"
        )

    def call(self, name: str, node: ast.Call, depth: int) -> Any:
        if name not in self.effects:
            raise self.unknown(name)
        self.count += 1
        if self.count > MAX_EFFECTS:
            raise BadValueError(f"the look has more than {MAX_EFFECTS} effects")
        names = [keyword.arg or "" for keyword in node.keywords]
        if not all(names) or len(set(names)) < len(names):
            raise BadValueError(f"in {self.source(node)}, give each parameter once, as name=value")
        values = (self.value(keyword.value, depth) for keyword in node.keywords)
        args = [self.value(arg, depth) for arg in node.args]
        return self.effects[name](*args, **dict(zip(names, values, strict=True)))

    def unknown(self, name: str) -> BadValueError:
        return BadValueError(f"there is no effect {name!r}; {suggest(name, sorted(self.effects))}")

    def source(self, node: ast.expr) -> str:
        return repr((ast.get_source_segment(self.text, node) or "")[:60])


def _links(node: ast.expr) -> list[ast.expr]:
    links = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        links.append(node.right)
        node = node.left
    return [node, *reversed(links)]
