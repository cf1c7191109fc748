"""The syntax of a look, with materials in place of effects."""

import ast
from typing import Any

from shadeloom.errors import BadValueError, suggest
from shadeloom.looks.known import descendants
from shadeloom.looks.reader import Reader


class MaterialReader(Reader):
    def material(self) -> Any:
        tree = self.tree()
        if not isinstance(tree, ast.Name | ast.Call):
            raise BadValueError("--material takes a name such as lava, or a call such as 'Lava(scale=2)'")
        return self.effect_class(tree.id)() if isinstance(tree, ast.Name) else self.value(tree, 0)

    def effect_class(self, name: str) -> Any:
        from shadeloom.scene import Material
        from shadeloom.scene.material import GlslMaterial

        known = {cls.__name__.lower(): cls for cls in descendants(Material) if cls is not GlslMaterial}
        if name.lower() not in known:
            raise BadValueError(f"there is no material {name!r}; {suggest(name, known)}")
        return known[name.lower()]
