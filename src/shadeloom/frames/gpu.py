"""The screen as a frame. It is only a marker: the GL back end does all that touches it."""


class Screen:
    """Whatever framebuffer the host has bound when `apply` is called, at the size that it has then."""

    def __repr__(self) -> str:
        return "Screen()"
