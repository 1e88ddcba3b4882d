"""Describe an image by histograms of its colours, edges and textures. No trained model is needed."""

from io import BytesIO
from threading import BoundedSemaphore

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from linkedtv.crossmodal.projection import Matrix
from linkedtv.errors import InputError, TooLargeError

MOST_PIXELS = 50_000_000
THUMBNAIL_SIDE = 256

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")
_SIDE = 96
_DIRECTIONS = 8
_NEIGHBOURS = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))
_NOISE = 3
# A large image takes hundreds of megabytes while it is decoded.
_DECODING = BoundedSemaphore(2)


def thumbnail_of(name: str, content: bytes) -> Image.Image:
    """Upright, in RGB, and with white behind what is transparent."""
    too_large = TooLargeError(f"{name}: has more than {MOST_PIXELS:,} pixels; scale it down")
    try:
        with _DECODING, Image.open(BytesIO(content), formats=_FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            opened.draft("RGB", (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I;16"):
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            image = image.convert("RGBA")
            image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
            return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{name}: is not a complete image; give one of {', '.join(_FORMATS)}") from error


def describe_image(image: Image.Image) -> Matrix:
    """Roots of histograms, between which the plain distance is Hellinger's."""
    square = image.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
    hue, saturation, value = np.moveaxis(np.asarray(square.convert("HSV"), np.intp), 2, 0)
    red, green, blue = np.moveaxis(np.asarray(square, np.intp) * 3 // 256, 2, 0)
    grey = np.asarray(square.convert("L"), np.float32)
    # The hue of a pale or dark pixel is noise, so those count as six greys. Red lies in the middle of a bin.
    tint = (hue + 10) % 256 * 12 // 256 * 4 + (saturation > 150) * 2 + (value > 150)
    colours = np.where((saturation < 40) | (value < 40), 48 + value * 6 // 256, tint)
    histograms = (
        _histogram(colours, 54),
        _histogram(red * 9 + green * 3 + blue, 27, rows=3),
        _edges(grey, cells=3),
        _edges(np.asarray(square.convert("L").reduce(3), np.float32), cells=2),
        _textures(grey),
    )
    return np.asarray(np.sqrt(np.concatenate(histograms) / len(histograms)), np.float32)


def _histogram(
    bins: NDArray[np.intp], size: int, rows: int = 1, columns: int = 1, weights: Matrix | None = None
) -> NDArray[np.float64]:
    """One histogram for each cell of a grid. Together they sum to 1."""
    height, width = bins.shape
    cells = (np.arange(height) * rows // height)[:, None] * columns + np.arange(width) * columns // width
    counts = np.bincount(
        (cells * size + bins).ravel(), None if weights is None else weights.ravel(), rows * columns * size
    )
    return np.asarray(counts / max(counts.sum(), 1))


def _edges(grey: Matrix, cells: int) -> NDArray[np.float64]:
    down, across = np.gradient(grey, axis=0), np.gradient(grey, axis=1)
    directions = np.round(np.arctan2(down, across) / np.pi * _DIRECTIONS).astype(np.intp) % _DIRECTIONS
    return _histogram(directions, _DIRECTIONS, cells, cells, np.hypot(down, across))


def _textures(grey: Matrix) -> NDArray[np.float64]:
    """Local binary patterns: how many neighbours are brighter, where those adjoin; a tenth bin if not."""
    brighter = np.array([np.roll(grey, shift, (0, 1)) > grey + _NOISE for shift in _NEIGHBOURS])[
        :, 1:-1, 1:-1
    ]
    changes = (brighter != np.roll(brighter, 1, 0)).sum(0)
    return _histogram(np.where(changes <= 2, brighter.sum(0), 9), 10, rows=2, columns=2)
