"""GLSL 330 core, through moderngl: in the host program's context, or in a headless one of our own."""
