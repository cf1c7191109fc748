"""Running a look over files."""

__all__: list[str] = []
