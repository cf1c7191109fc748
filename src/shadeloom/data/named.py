"""The gradients and palettes that have names. None shares its name with a CSS colour."""

from pathlib import PurePath

from shadeloom.errors import BadValueError, suggest

# Evenly spaced, with luma rising all the way, so that a mapped picture keeps its light and shade.
GRADIENTS = {
    "fire": "#000000 #38060e #7a0f12 #b9260c #e6530a #fb8a12 #ffbf3a #ffe88e #ffffff",
    "ice": "#00020a #0b1a45 #143a7c #1a60ab #2a8acb #52b1e0 #8ad3ee #c6eef8 #ffffff",
    "dusk": "#05030f #231449 #502270 #86307f #bb467c #e36a72 #f99a72 #fecd94 #fff8dc",
    "forest": "#020604 #0a2620 #12462f #256738 #488740 #77a64d #abc46b #d9e09f #fdfce8",
    "lagoon": "#02040e #0a2040 #0b4463 #096b79 #149287 #43b692 #8bd49f #ceebb9 #fffdee",
    "neon": "#04001a #280866 #5f12b4 #a91bd0 #ee35b8 #f077cf #a6c0fa #9cf3fb #f6ffff",
    "sepia": "#080402 #2a1a10 #4c3320 #6f4f34 #926e4c #b38f69 #d0b28d #e9d6b8 #fffaee",
    "toxic": "#040008 #250f3a #352b5e #2f5766 #26855a #43b038 #8fd425 #d5ee55 #fcffd8",
}

PALETTES = {
    "ink": "#1b1a24 #f4efe2",
    "handheld": "#14261c #3b6344 #8aab5c #e2efb4",
    "harbor": "#22304f #3f6285 #6fa3a8 #f0d9a8 #dd8a62 #96495c",
    "sorbet": "#3b2c52 #8a5a9e #ee7fa5 #ffb38f #ffe7a0 #a5e3b8 #72b8e0 #fff8f0",
    "arcade": (
        "#0d0b16 #2e2a4a #5d5f7e #a3a9ba #f7f4ea #6b2140 #d23c46 #f2883a "
        "#fbd65a #8fce4e #2f8f57 #1c4b55 #2c5fc0 #5cc4ec #9a4fc0 #b9805a"
    ),
}


def is_name(text: str) -> bool:
    """Rather than a path, which has a folder or an extension."""
    return "." not in text and PurePath(text).name == text


def look_up(name: str, known: dict[str, str], kind: str) -> list[str]:
    if name.lower() not in known:
        raise BadValueError(f"there is no {kind} called {name!r}; {suggest(name, known)}")
    return known[name.lower()].split()
