"""The post-processing stack."""

__all__: list[str] = []
