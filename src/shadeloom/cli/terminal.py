"""Writing users' text, warnings and progress to a terminal."""

import contextlib
import gc
import signal
import sys
from collections.abc import Callable, Iterator


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that it cannot drive the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def complain(problem: object) -> None:
    sys.stderr.write(f"shadeloom: {printable(str(problem))}\n")


@contextlib.contextmanager
def working() -> Iterator[None]:
    """For a whole command. Enter it before any file is read: OpenImageIO reports leaks if it is frozen."""
    # What is imported lives to the end, and searching it for garbage is a good part of a short run.
    gc.freeze()
    with unwinding_when_killed():
        yield


@contextlib.contextmanager
def unwinding_when_killed() -> Iterator[None]:
    """As on Ctrl-C, so that no draft is left."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    """Takes the share that is done. It appears only on a terminal, and for work in several steps."""
    with contextlib.ExitStack() as stack:
        update = None

        def show(share: float) -> None:
            nonlocal update
            if update is None and 0 < share < 1 and sys.stderr.isatty():
                update = _start_bar(stack)
            if update:
                update(share)

        yield show


def _start_bar(stack: contextlib.ExitStack) -> Callable[[float], None]:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
    console = Console(stderr=True, soft_wrap=True)
    bar = stack.enter_context(progress.Progress(*columns, console=console, transient=True))
    task = bar.add_task("", total=1)
    return lambda share: bar.update(task, completed=share)
