"""What the `everything` suite times. Each module has `cases(size)`, which yields a `Case` for each job."""

from collections.abc import Callable
from typing import NamedTuple


class Case(NamedTuple):
    """Its calls need work only until the next case is asked for."""

    subject: str  # what is timed, as in "Blur(2)" or "load_image, PNG"
    way: str  # the input and the back end, as in "uint8 RGB, cpu"
    ours: Callable[[], object]
    peers: dict[str, Callable[[], object]]  # those that do the same job
    copy: Callable[[], object] | None = None  # what it stands beside if there are none
