"""Motion of labels and dimensions, and of their ink, when an edit moves the objects that they refer to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from recognizer.geometry.planar import (
    compute_centroid,
    compute_polyline_distance,
    compute_segment_distance,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_points,
)
from sketch.mechanism.edits.translation import translate_position, translate_source
from sketch.mechanism.kinds import compute_outline
from sketch.mechanism.parts import Mechanism, Source

# The polyline of an object before and after an edit.
type Motion = tuple[list[complex], list[complex]]


def move_annotations_with_parts(before: Mechanism, after: Mechanism) -> Mechanism:
    """Return `after` with each label and dimension moved as its nearest target has moved since `before`.

    One with no target moves only if its ink has. The two mechanisms have the same annotations and sources.
    """
    if not (before.labels or before.dimensions):
        return after
    motions: dict[int, Motion] = {
        part.id: (compute_outline(part), compute_outline(after.parts_by_id[part.id])) for part in before.parts
    }
    for joint in before.joints:
        if new_joint := after.joints_by_id.get(joint.id):
            motions[joint.id] = [to_complex(joint.at)], [to_complex(new_joint.at)]
    old_sources, new_sources = ({source.id: source for source in state.sources} for state in (before, after))
    ink_translations: dict[int, complex] = {}

    def compute_translations(
        points: list[complex], ids: Sequence[int], source_id: int | None
    ) -> list[complex]:
        target_motions = [motions[target_id] for target_id in ids if target_id in motions]
        if target_motions:
            translations = [_compute_translation(point, target_motions) for point in points]
            if source_id in old_sources:
                ink_translations[source_id] = compute_centroid(translations)
            return translations
        if source_id not in old_sources:
            return [0j] * len(points)
        return [_locate_ink(new_sources[source_id]) - _locate_ink(old_sources[source_id])] * len(points)

    dimensions = []
    for dimension in after.dimensions:
        points = to_complex_list(dimension.points)
        translations = compute_translations(points, dimension.parts, dimension.source)
        new_points = [point + translation for point, translation in zip(points, translations, strict=True)]
        motions[dimension.id] = points, new_points
        dimensions.append(
            replace(dimension, points=to_points(new_points)) if any(translations) else dimension
        )
    labels = []
    for label in after.labels:
        target_ids = [target_id for target in label.targets for target_id in target.ids]
        (translation,) = compute_translations([to_complex(label.at)], target_ids, label.source)
        labels.append(translate_position(label, translation) if translation else label)
    for source_id, translation in ink_translations.items():
        source = old_sources[source_id]
        new_sources[source_id] = translate_source(source, translation) if translation else source
    return replace(
        after, labels=tuple(labels), dimensions=tuple(dimensions), sources=tuple(new_sources.values())
    )


def _locate_ink(source: Source) -> complex:
    return complex(*source.strokes[0].xy[0]) if source.strokes else 0j


def _compute_translation(point: complex, motions: Sequence[Motion]) -> complex:
    """Return the translation of `point` that keeps its position relative to the nearest of `motions`.

    Its fraction along the nearest segment and its distance from that segment are preserved.
    """
    old_polyline, new_polyline = min(
        motions, key=lambda motion: compute_polyline_distance(point, [motion[0][0], *motion[0]])
    )
    if old_polyline == new_polyline:
        return 0j
    if len(old_polyline) != len(new_polyline):  # a rope has gained or lost a wheel
        old_polyline, new_polyline = (
            [polyline[0], polyline[-1]] for polyline in (old_polyline, new_polyline)
        )
    segment_pairs = [
        (old_segment, new_segment)
        for old_segment, new_segment in zip(pairwise(old_polyline), pairwise(new_polyline), strict=True)
        if old_segment[0] != old_segment[1]
    ]
    if not segment_pairs:
        return new_polyline[0] - old_polyline[0]
    (start, end), (new_start, new_end) = min(
        segment_pairs, key=lambda pair: compute_segment_distance(point, pair[0])
    )
    relative_point = (point - start) / (end - start)
    lateral_offset = 1j * relative_point.imag * abs(end - start) * normalize_vector(new_end - new_start)
    return new_start + relative_point.real * (new_end - new_start) + lateral_offset - point
