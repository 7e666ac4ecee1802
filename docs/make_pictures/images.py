"""Rendering of shapes to Pillow images, and saving of those as palette PNG files."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from sketch.render.box import Box
from sketch.render.painter import render_image
from sketch.render.shapes import Shape


def render_pillow_image(shapes: list[Shape], area: Box, scale: float) -> Image.Image:
    """Return `area` of `shapes` as an RGB image, at `scale` pixels per page unit."""
    return Image.open(BytesIO(bytes(render_image(shapes, area, scale).encodeToData()))).convert("RGB")


def quantize_image(image: Image.Image, colour_count: int = 255) -> Image.Image:
    """Return `image` reduced to `colour_count` colours by an octree, which preserves rare colours."""
    return image.quantize(colour_count, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def save_png(image: Image.Image, path: Path) -> None:
    """Save `image` to `path` as a palette PNG, creating its directory if necessary."""
    path.parent.mkdir(parents=True, exist_ok=True)
    quantize_image(image).save(path, optimize=True)
