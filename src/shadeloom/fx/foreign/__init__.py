"""Effects from GLSL."""
