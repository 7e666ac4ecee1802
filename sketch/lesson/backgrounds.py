"""Pictures and PDF pages that are displayed behind a page's ink."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Literal

from sketch.lesson.view import Rectangle

MediaType = Literal["image/png", "image/jpeg", "application/pdf"]


@dataclass(frozen=True)
class Attachment:
    """The unmodified bytes of a picture or PDF file. Backgrounds share it, and it is stored once."""

    media_type: MediaType
    data: bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        """The hexadecimal SHA-256 digest of `data`, which identifies the attachment in stored data."""
        return sha256(self.data).hexdigest()

    def __eq__(self, other: object) -> bool:
        # By digest, since every repaint compares attachments, and `data` may be 100 MB.
        return isinstance(other, Attachment) and self.sha256 == other.sha256

    def __hash__(self) -> int:
        return hash(self.sha256)


@dataclass(frozen=True)
class Background:
    """The region `crop` of a picture or PDF page, scaled to fill `box`."""

    attachment: Attachment
    box: Rectangle  # in page units
    page_index: int = 0  # in the PDF; 0 for a picture
    crop: Rectangle = (0.0, 0.0, 1.0, 1.0)  # in fractions of the upright picture's size
    opacity: float = 1.0
