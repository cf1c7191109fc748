"""The back ends, and moderngl's way of making a context, are imported by name on first use."""

from PyInstaller.utils.hooks import collect_submodules

hiddenimports = [*collect_submodules("shadeloom.backends"), *collect_submodules("glcontext")]
