"""Game assets."""

__all__: list[str] = []
