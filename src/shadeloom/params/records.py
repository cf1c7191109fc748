"""A list of records as a parameter, for `lang.splat`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shadeloom import lang
from shadeloom.data.keys import Keys
from shadeloom.errors import BadValueError
from shadeloom.frames.arrays import Array
from shadeloom.frames.view import View
from shadeloom.params.kinds import Feed, Held, Kind
from shadeloom.params.sources import records_view


@dataclass(frozen=True)
class RecordsKind(Kind):
    """A live array with a row for each record: left, top, right and bottom, and then `fields` numbers."""

    fields: int
    name = "records"

    def accept(self, value: Any, role: str, **options: Any) -> Held:
        value = self.checked(value)
        return Held(value, sources=(_Source(self, value, options),))

    def checked(self, value: Any) -> Any:
        if (
            not isinstance(value, np.ndarray)
            or value.dtype.kind not in "fiu"
            or value.shape[1:] != (4 + self.fields,)
        ):
            raise BadValueError(f"takes an array of numbers of shape (n, {4 + self.fields})")
        return value

    def records(self, value: Any, time: float, **options: Any) -> Array:
        """The rows to draw at this time. A subclass may work them out from another kind of value."""
        return value  # type: ignore[no-any-return]

    def trace(self, held: Held, feed: Feed) -> lang.Records:
        return lang.Records(feed.table(held.sources[0]), self.fields)


@dataclass
class _Source:
    kind: RecordsKind
    value: Any
    options: dict[str, Any]

    def view(self, time: float) -> View:
        options = {k: v.numbers_at(time) if isinstance(v, Keys) else v for k, v in self.options.items()}
        return records_view(self.kind.records(self.value, time, **options))
