"""Animated GIF, WebP and PNG.

Pillow's own writers keep every frame in memory and merge frames that are equal, so the containers are
written here, a frame at a time, and Pillow compresses each.
"""

ANIMATION_EXTENSIONS = (".gif", ".webp", ".png", ".apng")
