"""Save a figure without replacing a file."""

import io
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cribedu.files import PathLike, checked_suffix, to_path, write_numbered
from cribedu.plots._style import expect


def save(plot: Axes | Figure, file: PathLike) -> Path:
    """Write a .png, .svg or .pdf, and return its path. A name that is taken gets a number."""
    path = to_path(file)
    return write_numbered(path, encoded(plot, path))


def encoded(plot: Axes | Figure, path: Path) -> bytes:
    kind, image = checked_suffix(path, (".png", ".svg", ".pdf")).lstrip("."), io.BytesIO()
    figure = expect(plot.figure if isinstance(plot, Axes) else plot, Figure, "a figure or its axes")
    figure.savefig(image, format=kind, dpi=150)
    return image.getvalue()
