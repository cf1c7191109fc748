"""Effects from GLSL."""

__all__: list[str] = []
