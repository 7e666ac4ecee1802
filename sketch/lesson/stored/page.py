"""The stored form of a page. `serialization` encodes its strokes."""

from collections.abc import Callable
from typing import Self

from msgspec import Struct, field

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.lesson.backgrounds import Attachment, Background, MediaType
from sketch.lesson.page import Note, Page, generate_id
from sketch.lesson.stored.mechanism import StoredMechanism
from sketch.lesson.stored.view import StoredPageView
from sketch.lesson.view import Rectangle

type AttachmentLookup = Callable[[str], Attachment]  # raises InputError for an unknown SHA-256 digest


class StoredAttachment(Struct, kw_only=True):
    """The stored form of `Attachment`."""

    sha256: str
    media_type: MediaType
    data: bytes  # base64 in JSON

    @classmethod
    def from_runtime(cls, attachment: Attachment) -> Self:
        """Return the stored form of `attachment`."""
        return cls(sha256=attachment.sha256, media_type=attachment.media_type, data=attachment.data)

    def to_runtime(self) -> Attachment:
        """Return the equivalent `Attachment`. Raises InputError if `data` does not match `sha256`."""
        attachment = Attachment(media_type=self.media_type, data=self.data)
        if attachment.sha256 != self.sha256:
            raise InputError(f"the data of attachment {self.sha256[:64]!r} does not match its sha256")
        return attachment


class StoredBackground(Struct, kw_only=True):
    """The stored form of `Background`."""

    attachment: str  # its SHA-256 digest
    box: Rectangle
    page_index: int = 0
    crop: Rectangle = (0.0, 0.0, 1.0, 1.0)
    opacity: float = 1.0

    @classmethod
    def from_runtime(cls, background: Background) -> Self:
        """Return the stored form of `background`."""
        return cls(
            attachment=background.attachment.sha256,
            box=background.box,
            page_index=background.page_index,
            crop=background.crop,
            opacity=background.opacity,
        )

    def to_runtime(self, get_attachment: AttachmentLookup) -> Background:
        """Return the equivalent `Background`, with the bytes that `get_attachment` finds by digest."""
        return Background(
            attachment=get_attachment(self.attachment),
            box=self.box,
            page_index=self.page_index,
            crop=self.crop,
            opacity=self.opacity,
        )


class StoredNote(Struct, kw_only=True):
    """The stored form of `Note`."""

    stroke: Stroke
    colour: str = "ink"
    is_highlight: bool = False
    part_id: int | None = None

    @classmethod
    def from_runtime(cls, note: Note) -> Self:
        """Return the stored form of `note`."""
        return cls(
            stroke=note.stroke, colour=note.colour, is_highlight=note.is_highlight, part_id=note.part_id
        )

    def to_runtime(self) -> Note:
        """Return the equivalent `Note`."""
        return Note(
            stroke=self.stroke, colour=self.colour, is_highlight=self.is_highlight, part_id=self.part_id
        )


class StoredPage(Struct, kw_only=True):
    """The stored form of `Page`."""

    mechanism: StoredMechanism = field(default_factory=StoredMechanism)
    pending: tuple[Stroke, ...] = ()
    notes: tuple[StoredNote, ...] = ()
    id: str = field(default_factory=generate_id)
    caption: str = ""
    view: StoredPageView = field(default_factory=StoredPageView)
    backgrounds: tuple[StoredBackground, ...] = ()

    @classmethod
    def from_runtime(cls, page: Page) -> Self:
        """Return the stored form of `page`."""
        return cls(
            mechanism=StoredMechanism.from_runtime(page.mechanism),
            pending=page.pending,
            notes=tuple(map(StoredNote.from_runtime, page.notes)),
            id=page.id,
            caption=page.caption,
            view=StoredPageView.from_runtime(page.view),
            backgrounds=tuple(map(StoredBackground.from_runtime, page.backgrounds)),
        )

    def to_runtime(self, get_attachment: AttachmentLookup) -> Page:
        """Return the equivalent `Page`, with the bytes that `get_attachment` finds by digest."""
        return Page(
            mechanism=self.mechanism.to_runtime(),
            pending=self.pending,
            notes=tuple(map(StoredNote.to_runtime, self.notes)),
            id=self.id,
            caption=self.caption,
            view=self.view.to_runtime(),
            backgrounds=tuple(background.to_runtime(get_attachment) for background in self.backgrounds),
        )
