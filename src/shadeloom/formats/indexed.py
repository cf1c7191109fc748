"""Writing a picture as indices into a palette."""

import io

import numpy as np
from numpy.typing import NDArray

from shadeloom.errors import BadValueError
from shadeloom.formats.files import StrPath, as_path, quoted, replacing

MOST_COLORS = 256


def save_indexed_png(
    indices: NDArray[np.integer], colors: NDArray[np.uint8], path: StrPath, *, overwrite: bool = True
) -> None:
    """`colors` is (N, 4), and is written in its order. A failure leaves an old file intact."""
    from PIL import Image

    cannot = f"cannot write {quoted(path)}"
    if as_path(path).suffix.lower() != ".png":
        raise BadValueError(
            f"{cannot}: an indexed picture is a .png; for others, use sl.save_image(picture, path)"
        )
    if len(colors) > MOST_COLORS:
        raise BadValueError(
            f"{cannot}: an indexed PNG holds {MOST_COLORS} colours, and this picture needs {len(colors):,}; "
            "use sl.save_image(picture, path)"
        )
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(colors[:, :3].tobytes())
    if (colors[:, 3] < 255).any():
        image.info["transparency"] = colors[:, 3].tobytes()
    encoded = io.BytesIO()
    image.save(encoded, "PNG")
    with replacing(path, overwrite=overwrite) as draft:
        draft.write_bytes(encoded.getvalue())
