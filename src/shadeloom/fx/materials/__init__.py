"""Flat materials."""

__all__: list[str] = []
