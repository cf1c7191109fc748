import importlib
import os
import pkgutil
import sys

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from benchmarks import suites
from shadeloom import backends

names = sys.argv[1:] or [module.name for module in pkgutil.iter_modules(suites.__path__)]
print(f"cpu: {backends.load('cpu').describe()}\ngl: {backends.load('gl').describe()}")
for name in names:
    print(f"\n# {name}")
    importlib.import_module(f"benchmarks.suites.{name}").main()
