"""A small picture of a page with its boxes drawn in, for readers that strip styles and SVG."""

import io

from PIL import Image, ImageDraw

from intact_lab.gentree import GenTree
from intact_lab.notebook.palette import TONES

_SIZE = (640, 400)


def thumbnail(tree: GenTree) -> bytes | None:
    """The screenshot with each untrusted region outlined, as a JPEG."""
    left, top, width, _ = tree.snapshot.viewport
    if not (tree.snapshot.screenshot and width >= 1):
        return None
    try:
        image = Image.open(io.BytesIO(tree.snapshot.screenshot), formats=["JPEG"])
        image.thumbnail(_SIZE, reducing_gap=1)
        picture = image.convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return None
    scale = image.width / width
    pen = ImageDraw.Draw(picture, "RGBA")
    covered: set[str | None] = set()
    for element in (element for element in tree if not element.trusted):
        if element.parent in covered:
            covered.add(element.id)
        elif element.box and min(element.box[2:]) >= 0 and not element.hidden:
            covered.add(element.id)
            x, y, across, down = element.box
            corners = [scale * each for each in (x - left, y - top, x - left + across, y - top + down)]
            pen.rectangle(corners, f"{TONES[element.party]}38", TONES[element.party], 2)
    picture.save(saved := io.BytesIO(), "JPEG", quality=75)
    return saved.getvalue()
