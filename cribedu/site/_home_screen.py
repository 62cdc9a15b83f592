"""What a phone needs to keep the site, or the tools alone, on its home screen."""

import json
from io import BytesIO

from markupsafe import Markup
from PIL import Image, ImageDraw

from cribedu.display.html import joined, tag

_NAMES = {"index": "Cribbage", "tools": "Crib tools"}
_SIZES = (192, 512)
_BAIZE = "#1d5c45"


def files() -> dict[str, bytes]:
    icons = {f"pictures/icon-{size}.png": _icon(size) for size in _SIZES}
    return icons | {f"{page}.webmanifest": _manifest(page) for page in _NAMES}


def links(page: str) -> Markup:
    return joined(
        tag("link", rel="manifest", href=f"{page if page in _NAMES else 'index'}.webmanifest"),
        tag("link", rel="apple-touch-icon", href=f"pictures/icon-{_SIZES[0]}.png"),
    )


def _manifest(page: str) -> bytes:
    icons = [
        {"src": f"pictures/icon-{n}.png", "sizes": f"{n}x{n}", "purpose": "any maskable"}
        for n in _SIZES
    ]
    # With "standalone", there would be no Back button.
    look = {"display": "minimal-ui", "theme_color": _BAIZE, "background_color": "#fffefb"}
    where = {"start_url": f"{page}.html", "scope": "./"}
    return json.dumps({"name": _NAMES[page], **where, **look, "icons": icons}).encode()


def _icon(size: int) -> bytes:
    """A club on a card. It is drawn large and then shrunk, to smooth its edges."""
    image = Image.new("RGB", (1000, 1000), _BAIZE)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((280, 200, 720, 800), 50, "#fff")
    for x, y in ((500, 405), (415, 530), (585, 530)):
        pen.ellipse((x - 85, y - 85, x + 85, y + 85), "#111")
    pen.polygon([(500, 440), (555, 680), (445, 680)], "#111")
    image.resize((size, size)).save(data := BytesIO(), "PNG")
    return data.getvalue()
