"""Edits of a page's backgrounds: adding, scaling and cropping."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from recognizer.errors import InputError
from recognizer.geometry import Point
from sketch.lesson.backgrounds import Background
from sketch.lesson.page import Page, collect_attachments
from sketch.lesson.validation import validate_attachments, validate_page
from sketch.render.box import Box
from sketch.workbench.pages import insert_pages
from sketch.workbench.workbench import Workbench

MIN_SIZE = 40.0  # of a background's box, in page units

Handle = tuple[int, int]  # for each axis, -1 for the near edge, 1 for the far edge, or 0 for neither


def add_backgrounds(workbench: Workbench, backgrounds: Sequence[Background]) -> None:
    """Put a picture on the open page, or insert the pages of a PDF after it, as one undo step.

    Raises InputError, and changes nothing, if the lesson would exceed a limit.
    """
    page = workbench.page
    is_pdf = backgrounds[0].attachment.media_type == "application/pdf"
    new_pages = (
        [Page(backgrounds=(background,)) for background in backgrounds]
        if is_pdf
        else [replace(page, backgrounds=(*page.backgrounds, *backgrounds))]
    )
    try:
        validate_attachments(collect_attachments([*workbench.lesson.pages, *new_pages]))
        validate_page(Page(backgrounds=new_pages[0].backgrounds))
    except InputError as error:
        raise InputError(f"the lesson is left as it was, since with this file {error}") from error
    if not is_pdf:
        workbench.change_page(new_pages[0])
    elif page.is_blank:
        insert_pages(workbench, workbench.page_index, *new_pages, replaced_count=1)
    else:
        insert_pages(workbench, workbench.page_index + 1, *new_pages)


def replace_background(
    workbench: Workbench, index: int, background: Background | None, gesture: Hashable = None
) -> None:
    """Replace the open page's background at `index` with `background`, or delete it if that is None."""
    old = workbench.page.backgrounds
    new = (*old[:index], *([background] if background else []), *old[index + 1 :])
    if new != old:
        workbench.change_page(replace(workbench.page, backgrounds=new), gesture)


def get_handle_position(box: Box, handle: Handle) -> Point:
    """Return the corner or the middle of the edge of `box` that `handle` denotes."""
    return box.centre[0] + handle[0] * box.width / 2, box.centre[1] + handle[1] * box.height / 2


def compute_uncropped_box(background: Background) -> Box:
    """Return the box, in page units, that the whole picture of `background` would fill."""
    return Box(0, 0, 1, 1).map_between(Box(*background.crop), Box(*background.box))


def move_background(background: Background, offset: Point) -> Background:
    """Return `background` translated by `offset`, in page units."""
    left, top, width, height = background.box
    return replace(background, box=(left + offset[0], top + offset[1], width, height))


def scale_background(background: Background, handle: Handle, offset: Point) -> Background:
    """Return `background` scaled uniformly about the corner opposite `handle`, which moves by `offset`."""
    box = Box(*background.box)
    diagonal = complex(handle[0] * box.width, handle[1] * box.height)
    factor = max(1 + (complex(*offset) / diagonal).real, min(1.0, MIN_SIZE / min(box.width, box.height)))
    anchor = complex(*get_handle_position(box, (-handle[0], -handle[1])))
    corner = anchor + factor * diagonal
    return replace(background, box=Box.from_points([(anchor.real, anchor.imag), (corner.real, corner.imag)]))


def crop_background(background: Background, handle: Handle, offset: Point) -> Background:
    """Return `background` with the edges at `handle` moved by `offset`. The picture itself stays in place."""
    box, limits = Box(*background.box), compute_uncropped_box(background)
    spans = []
    for axis in (0, 1):
        start, end = box[axis], box[axis] + box[axis + 2]
        min_length = min(MIN_SIZE, box[axis + 2])
        if handle[axis] < 0:
            start = max(limits[axis], min(start + offset[axis], end - min_length))
        elif handle[axis] > 0:
            end = min(limits[axis] + limits[axis + 2], max(end + offset[axis], start + min_length))
        spans.append((start, end))
    new_box = Box.from_points(zip(*spans, strict=True))
    return replace(background, box=new_box, crop=new_box.map_between(limits, Box(0, 0, 1, 1)))
