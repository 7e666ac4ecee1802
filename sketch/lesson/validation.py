"""Validation of a deserialized page, beyond the type checks of the decoder."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise

from recognizer.errors import InputError
from sketch.lesson import limits
from sketch.lesson.backgrounds import Attachment, Background, MediaType
from sketch.lesson.limits import check_limit
from sketch.lesson.page import NOTE_COLOURS, Page
from sketch.lesson.view import PageView, Rectangle
from sketch.mechanism.annotations import Dimension, Label
from sketch.mechanism.connection_settings import CONTACT_TABLE, JOINT_TABLES
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import MAX_INNER_RADII, ContactSettings, Joint, Mechanism, Part
from sketch.mechanism.references import remove_dangling_references
from sketch.mechanism.setting_table import SettingTable
from sketch.mechanism.settings import Choice, Text

_SIGNATURES: dict[MediaType, bytes] = {
    "image/png": b"\x89PNG\r\n\x1a\n",
    "image/jpeg": b"\xff\xd8\xff",
    "application/pdf": b"%PDF-",
}
_SIGNATURE_SEARCH_BYTES = 1024  # PDF readers accept other bytes before the signature
_DIMENSION_POINT_COUNTS = {"length": 2, "angle": 3, "radius": 2, "slope": 3, "construction": 2, "leader": 2}
_FRACTION_TOLERANCE = 1e-9


def validate_page(page: Page) -> None:
    """Raise InputError if `page` exceeds a limit, or has an invalid id, setting, value or geometry."""
    for note in page.notes:
        if note.colour not in NOTE_COLOURS:
            raise InputError(f"a note has the unknown colour {note.colour[:40]!r}")
    _validate_mechanism(page.mechanism)
    _validate_view(page.view)
    check_limit(len(page.backgrounds), limits.MAX_BACKGROUNDS, "backgrounds")
    for background in page.backgrounds:
        _validate_background(background)


def validate_references(mechanism: Mechanism) -> None:
    """Raise InputError if a contact, label or dimension of `mechanism` refers to a missing object."""
    pruned = remove_dangling_references(mechanism)
    remaining_pairs = {contact.parts for contact in pruned.contacts}
    for contact in mechanism.contacts:
        if contact.parts not in remaining_pairs:
            raise InputError(f"the contact of parts {list(contact.parts)} refers to a missing part")
    for label, pruned_label in zip(mechanism.labels, pruned.labels, strict=True):
        if label != pruned_label:
            raise InputError(f"label {label.id} refers to a missing target")
    for dimension, pruned_dimension in zip(mechanism.dimensions, pruned.dimensions, strict=True):
        if dimension != pruned_dimension:
            raise InputError(f"dimension {dimension.id} refers to a missing part")


def detect_media_type(data: bytes) -> MediaType | None:
    """Return the media type whose signature occurs earliest at the start of `data`, or None."""
    header = data[:_SIGNATURE_SEARCH_BYTES]
    matching_types = (media_type for media_type, signature in _SIGNATURES.items() if signature in header)
    return min(matching_types, key=lambda media_type: header.index(_SIGNATURES[media_type]), default=None)


def validate_attachments(attachments: Collection[Attachment]) -> None:
    """Raise InputError if a lesson's `attachments` are too large, or one does not match its media type."""
    byte_count = sum(len(attachment.data) for attachment in attachments)
    check_limit(byte_count, limits.MAX_ATTACHMENT_BYTES, "bytes of pictures and PDF files")
    for attachment in attachments:
        if _SIGNATURES[attachment.media_type] not in attachment.data[:_SIGNATURE_SEARCH_BYTES]:
            raise InputError(f"attachment {attachment.sha256} is not of the type {attachment.media_type}")


def _validate_mechanism(mechanism: Mechanism) -> None:
    check_limit(len(mechanism.parts), limits.MAX_PARTS, "parts")
    check_limit(len(mechanism.joints), limits.MAX_JOINTS, "joints")
    check_limit(len(mechanism.contacts), limits.MAX_CONTACTS, "contacts")
    check_limit(len(mechanism.labels), limits.MAX_LABELS, "labels")
    check_limit(len(mechanism.dimensions), limits.MAX_DIMENSIONS, "dimensions")
    if mechanism.units_per_m <= 0:
        raise InputError(f"the scale units_per_m is {mechanism.units_per_m:g}, which is not positive")
    _validate_ids(mechanism)
    _validate_contacts(mechanism)
    points = [joint.at for joint in mechanism.joints]
    points += [point for part in mechanism.parts for point in (*part.points, (part.radius, 0.0))]
    _validate_coordinates(points)
    for part in mechanism.parts:
        if part.kind not in KINDS:
            raise InputError(f"part {part.id} is of the unknown kind {part.kind[:40]!r}")
        _validate_settings(part, KINDS[part.kind], f"part {part.id}")
        _validate_inner_radii(part)
    for joint in mechanism.joints:
        _validate_settings(joint, JOINT_TABLES[joint.kind], f"joint {joint.id}")
    for contact in mechanism.contacts:
        _validate_settings(contact, CONTACT_TABLE, f"the contact of parts {list(contact.parts)}")
    for part in mechanism.parts:
        _validate_geometry(part, mechanism)
    for label in mechanism.labels:
        _validate_label(label)
    for dimension in mechanism.dimensions:
        _validate_dimension(dimension)


def _validate_coordinates(points: Iterable[Iterable[float]]) -> None:
    max_coordinate = max((abs(value) for point in points for value in point), default=0)
    check_limit(max_coordinate, limits.MAX_COORDINATE, "page units in a coordinate")


def _validate_ids(mechanism: Mechanism) -> None:
    part_ids, joint_ids = [part.id for part in mechanism.parts], [joint.id for joint in mechanism.joints]
    annotation_ids = [label.id for label in mechanism.labels]
    annotation_ids += [dimension.id for dimension in mechanism.dimensions]
    # Version 1 allows a part, a joint and a source to have the same id.
    for ids in (part_ids, joint_ids, [source.id for source in mechanism.sources]):
        id_counts = Counter([*ids, *annotation_ids])
        if duplicate_ids := [object_id for object_id, count in id_counts.items() if count > 1]:
            raise InputError(f"an id is used twice: {duplicate_ids[0]}")
        if (max_id := max(id_counts, default=0)) >= mechanism.next_id:
            raise InputError(f"next_id is {mechanism.next_id}, which is not above the id {max_id}")
    for joint in mechanism.joints:
        if not joint.parts or not all(part_id in mechanism.parts_by_id for part_id in joint.parts):
            raise InputError(f"joint {joint.id} refers to a missing part")
        if joint.kind in ("rest", "wrap", "mesh") and len(joint.parts) < 2:
            raise InputError(f"the {joint.kind} joint {joint.id} has one part instead of two")


def _validate_contacts(mechanism: Mechanism) -> None:
    for part_ids, count in Counter(contact.parts for contact in mechanism.contacts).items():
        if part_ids[0] >= part_ids[1]:
            raise InputError(f"the parts {list(part_ids)} of a contact are not in increasing order")
        if count > 1:
            raise InputError(f"the contact of parts {list(part_ids)} is listed {count} times")


def _validate_inner_radii(part: Part) -> None:
    check_limit(len(part.inner_radii), MAX_INNER_RADII, "inner radii in a part")
    radii = (part.radius, *part.inner_radii, 0.0)
    if part.inner_radii and not all(outer > inner for outer, inner in pairwise(radii)):
        raise InputError(f"the inner_radii of part {part.id} do not decrease between its radius and 0")


def _validate_label(label: Label) -> None:
    max_length = max(map(len, (label.text, *dict(label.ranked))))
    check_limit(max_length, limits.MAX_LABEL_LENGTH, "characters in a label")
    _validate_coordinates([(*label.at, label.height)])
    if label.height <= 0:
        raise InputError(f"the height of label {label.id} is {label.height:g}, which is not positive")
    for target in label.targets:
        if len(target.ids) not in (1, 2):
            raise InputError(f"a target of label {label.id} has {len(target.ids)} ids instead of 1 or 2")


def _validate_dimension(dimension: Dimension) -> None:
    point_count, expected_count = len(dimension.points), _DIMENSION_POINT_COUNTS[dimension.kind]
    if point_count != expected_count:
        raise InputError(f"dimension {dimension.id} has {point_count} points instead of {expected_count}")
    _validate_coordinates(dimension.points)


def _validate_view(view: PageView) -> None:
    entry_count = max(len(view.plots), len(view.traces), len(view.free_body_ids))
    check_limit(entry_count, limits.MAX_VIEW_ENTRIES, "plots, traces or free bodies")
    if view.viewport:
        _validate_rectangle(view.viewport, "the viewport")
    if view.mode_number is not None and view.mode_number < 0:
        raise InputError(f"mode_number is {view.mode_number}, which is negative")
    _validate_coordinates(trace.local_position for trace in view.traces)
    for plot in view.plots:
        if plot.box:
            _validate_fractional_rectangle(plot.box, "a plot's box")


def _validate_background(background: Background) -> None:
    _validate_rectangle(background.box, "a background's box")
    _validate_fractional_rectangle(background.crop, "a background's crop")
    if not 0 <= background.opacity <= 1:
        raise InputError(f"a background's opacity is {background.opacity:g}, which is not between 0 and 1")
    is_pdf = background.attachment.media_type == "application/pdf"
    if background.page_index < 0 or (background.page_index and not is_pdf):
        raise InputError(f"a background's attachment has no page_index {background.page_index}")


def _validate_rectangle(rectangle: Rectangle, description: str) -> None:
    _validate_coordinates([rectangle])
    if min(rectangle[2:]) <= 0:
        raise InputError(f"{description} {list(rectangle)} does not have a positive width and height")


def _validate_fractional_rectangle(rectangle: Rectangle, description: str) -> None:
    _validate_rectangle(rectangle, description)
    x, y, width, height = rectangle
    if min(x, y, 1 - x - width, 1 - y - height) < -_FRACTION_TOLERANCE:
        raise InputError(f"{description} {list(rectangle)} extends outside the range 0 to 1")


def _validate_settings(owner: Part | Joint | ContactSettings, table: SettingTable, owner_name: str) -> None:
    for key, value in (*owner.typed.items(), *owner.assumed.items()):
        spec = table.setting_specs.get(key)
        if isinstance(spec, Choice):
            spec.get_option(value)
        elif isinstance(spec, Text):
            spec.validate_value(value)
        elif spec and isinstance(value, str):
            raise InputError(f"the {key} of {owner_name} is not a number")
        elif spec and owner.typed.get(key) is value:
            minimum, maximum = spec.allowed_range
            if not minimum <= float(value) <= maximum:
                raise InputError(f"the {key} of {owner_name} is not between {minimum:g} and {maximum:g}")


def _validate_geometry(part: Part, mechanism: Mechanism) -> None:
    """Raise InputError if the kind of `part` cannot build a figure from its points and radius."""
    kind = KINDS[part.kind]
    min_point_count = 3 if kind.shape.is_polygon else 1 if kind.shape is PartShape.DISC else 2
    has_points = len(part.points) == 2 if kind.shape.is_linear else len(part.points) >= min_point_count
    try:
        is_drawable = has_points and part.radius >= 0 and kind.create_figure(part, mechanism) is not None
    except ValueError, LookupError, ArithmeticError:
        is_drawable = False
    if not is_drawable:
        raise InputError(f"part {part.id} does not have the shape of a {part.kind}")
