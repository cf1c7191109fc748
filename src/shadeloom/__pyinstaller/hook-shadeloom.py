"""Public names, the back ends and moderngl's way of making a context are imported by name on first use."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

_NOT_IN_GAMES = ("shadeloom.cli", "shadeloom.demos", "shadeloom.playground", "shadeloom.__")

datas = collect_data_files("shadeloom")
hiddenimports = [
    *collect_submodules("shadeloom", lambda name: not name.startswith(_NOT_IN_GAMES)),
    *collect_submodules("glcontext"),
]
