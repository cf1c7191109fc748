"""GLSL for people to read: vectors where the graph has scalars, and expressions where it has steps."""
