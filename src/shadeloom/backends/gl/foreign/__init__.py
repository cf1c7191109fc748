"""Running users' own GLSL, of any age, on a core context."""
