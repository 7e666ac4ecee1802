"""Pages and lessons. Like mechanisms, they are immutable."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import uuid4

from recognizer import Stroke
from sketch.lesson.backgrounds import Attachment, Background
from sketch.lesson.view import PageView
from sketch.mechanism.annotation_outlines import get_annotation_outlines
from sketch.mechanism.parts import Mechanism

NOTE_COLOURS = ("ink", "red", "blue", "green", "orange", "purple")  # colour roles of the theme


def generate_id() -> str:
    """Return a new unique id for a page or lesson."""
    return uuid4().hex


@dataclass(frozen=True)
class Note:
    """A stroke drawn with the Note tool, which is never recognized."""

    stroke: Stroke
    colour: str = "ink"  # one of NOTE_COLOURS
    is_highlight: bool = False  # displayed as a wide, translucent yellow line, whatever `colour` is
    part_id: int | None = None  # the body that it moves with


@dataclass(frozen=True)
class Page:
    """One page of a lesson: a mechanism, pending strokes, notes, a caption, a view and backgrounds."""

    mechanism: Mechanism = field(default_factory=Mechanism)
    pending: tuple[Stroke, ...] = ()  # strokes drawn since the last Done
    notes: tuple[Note, ...] = ()
    id: str = field(default_factory=generate_id)
    caption: str = ""  # heading or question of a prepared page
    view: PageView = field(default_factory=PageView)
    backgrounds: tuple[Background, ...] = ()  # from back to front

    @property
    def strokes(self) -> list[Stroke]:
        """All strokes on the page: those of sources, then pending strokes, then notes."""
        source_strokes = [stroke for source in self.mechanism.sources for stroke in source.strokes]
        return [*source_strokes, *self.pending, *(note.stroke for note in self.notes)]

    @property
    def handwriting_strokes(self) -> list[Stroke]:
        """The strokes of pen notes and unrecognized sources, with stand-ins for labels and dimensions."""
        outlines = get_annotation_outlines(self.mechanism)
        typeset_ids = set(outlines.values())
        ink_sources = (
            source
            for source in self.mechanism.sources
            if source.name is None and source.id not in typeset_ids
        )
        return [
            *(stroke for source in ink_sources for stroke in source.strokes),
            *outlines,
            *(note.stroke for note in self.notes if not note.is_highlight),
        ]

    @property
    def freehand_strokes(self) -> list[Stroke]:
        """The strokes that the schematic view displays as ink: handwriting, highlights and pending ink."""
        return [
            *self.handwriting_strokes,
            *(note.stroke for note in self.notes if note.is_highlight),
            *self.pending,
        ]

    @property
    def is_blank(self) -> bool:
        """Whether the page has no parts, labels, dimensions, strokes, caption or backgrounds."""
        return not (self.has_foreground or self.backgrounds)

    @property
    def has_foreground(self) -> bool:
        """Whether the page has any parts, labels, dimensions, strokes or caption."""
        mechanism = self.mechanism
        has_figure = mechanism.parts or mechanism.sources or mechanism.labels or mechanism.dimensions
        return bool(has_figure or self.pending or self.notes or self.caption)


@dataclass(frozen=True)
class Lesson:
    """A titled sequence of pages."""

    title: str = "Untitled lesson"
    pages: tuple[Page, ...] = field(default_factory=lambda: (Page(),))
    id: str = field(default_factory=generate_id)

    @property
    def is_blank(self) -> bool:
        """Whether the lesson has the default title and a single blank page."""
        return self.title == Lesson.title and len(self.pages) == 1 and self.pages[0].is_blank

    @property
    def attachments(self) -> list[Attachment]:
        """The distinct pictures and PDF files of all backgrounds."""
        return collect_attachments(self.pages)

    def find_page(self, page_id: str) -> Page | None:
        """Return the page whose id is `page_id`, or None."""
        return next((page for page in self.pages if page.id == page_id), None)


def collect_attachments(pages: Iterable[Page]) -> list[Attachment]:
    """Return the distinct attachments of the backgrounds of `pages`, in order of first use."""
    attachments = (background.attachment for page in pages for background in page.backgrounds)
    return list({attachment.sha256: attachment for attachment in attachments}.values())
