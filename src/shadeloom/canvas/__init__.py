"""The palette canvas."""

__all__: list[str] = []
