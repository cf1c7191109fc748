"""Writing users' text to a terminal."""


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that it cannot drive the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
