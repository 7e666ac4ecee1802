"""Definitions and violations as user-facing text. Primitives are numbered from 1, in training order."""

import math
from collections.abc import Sequence

from recognizer.geometry import Line, Primitive
from recognizer.geometry.primitives import format_primitive_counts
from recognizer.network.attributes import Attribute, AttributeKind, wrap_slope_deg
from recognizer.network.definition import Definition
from recognizer.network.search import DefinitionFit
from recognizer.network.semantic import is_closed
from recognizer.symbols import Explanation

MIN_VIOLATION_ERROR = 0.4  # an attribute with a smaller error is not reported
SLOPE_TOLERANCE_DEG = 7
LOCATION_TOLERANCE_PERCENT = 10

# Templates for a satisfied and a violated attribute.
SENTENCE_TEMPLATES = {
    AttributeKind.TYPE: ("", "{first} is drawn as {observed}"),
    AttributeKind.LENGTH: ("{first} is {expected} long", "{first} is {observed} long, not {expected}"),
    AttributeKind.RELATIVE_LENGTH: (
        "{first} is {expected} of the ink",
        "{first} is {observed} of the ink, not {expected}",
    ),
    AttributeKind.SLOPE: ("{first} is {expected}", "{first} is {observed}, not {expected}"),
    AttributeKind.RADIUS: ("{first} has radius {expected}", "{first} has radius {observed}, not {expected}"),
    AttributeKind.INTERSECTION: ("{first} meets {second}", "{first} does not meet {second}"),
    AttributeKind.DOUBLE_INTERSECTION: (
        "{first} meets {second} twice",
        "{first} does not meet {second} twice",
    ),
    AttributeKind.LOCATION: (
        "{second} meets {first} {expected}",
        "{second} meets {first} {observed}, not {expected}",
    ),
    AttributeKind.SECOND_LOCATION: (
        "{second} meets {first} again {expected}",
        "{second} last meets {first} {observed}, not {expected}",
    ),
    AttributeKind.ANGLE: (
        "{second} turns {expected} from {first}",
        "{second} turns {observed} from {first}, not {expected}",
    ),
    AttributeKind.PARALLEL: ("{first} is parallel to {second}", "{first} is not parallel to {second}"),
    AttributeKind.APART: ("", "{first} meets {second}, and should not"),
}


def describe_definitions(definitions: Sequence[Definition]) -> list[str]:
    """Return the attributes of `definitions` as sentences."""
    sentences = []
    for index, definition in enumerate(definitions):
        kinds = {attribute.kind for attribute in definition.attributes}
        size_text = "at one size" if AttributeKind.LENGTH in kinds else "at any size"
        angle_text = "as it stands" if AttributeKind.SLOPE in kinds else "at any angle"
        counts_text = format_primitive_counts(definition.primitives)
        sentences.append(f"{'Or' if index else 'Drawn as'} {counts_text}, {size_text}, {angle_text}.")
        sentences += [
            _format_sentence(SENTENCE_TEMPLATES[attribute.kind][0], attribute, definition)
            for attribute in definition.attributes
            if SENTENCE_TEMPLATES[attribute.kind][0]
        ]
    return sentences


def explain_fit(fit: DefinitionFit) -> Explanation:
    """Return the primitive pairs of `fit`, and its violations by descending error."""
    definition, query_primitives = fit.definition, fit.network.primitives
    pairs = tuple((state // 2, k) for k, state in enumerate(fit.states) if state != fit.network.missing_state)
    matched_indices = {k for _, k in pairs}
    violations = []
    if len(query_primitives) != len(definition.primitives):
        violations.append(
            f"It has {format_primitive_counts(query_primitives)}, "
            f"not {format_primitive_counts(definition.primitives)}."
        )
    violations += [
        f"{_format_primitive_label(definition.primitives, k).capitalize()} is missing."
        for k in range(len(fit.states))
        if k not in matched_indices
    ]
    observed_values = definition.get_observed_values(fit.network, fit.states)
    error_rows = zip(
        definition.compute_errors(fit.network, fit.states).tolist(),
        definition.attributes,
        observed_values.tolist(),
        strict=True,
    )
    for error, attribute, value in sorted(error_rows, key=lambda row: -row[0]):
        # NaN results from a missing primitive, intersection or type, which is reported separately.
        if error >= MIN_VIOLATION_ERROR and not math.isnan(value):
            violations.append(
                _format_sentence(SENTENCE_TEMPLATES[attribute.kind][1], attribute, definition, value)
            )
    return Explanation(query_primitives, definition.primitives, pairs, tuple(violations))


def _format_sentence(
    template: str, attribute: Attribute, definition: Definition, observed_value: float = 0.0
) -> str:
    text = template.format(
        first=_format_primitive_label(definition.primitives, attribute.first),
        second=_format_primitive_label(definition.primitives, attribute.second),
        expected=_format_value(attribute.kind, attribute.mean),
        observed=_format_value(attribute.kind, observed_value),
    )
    return f"{text.capitalize()}."


def _format_primitive_label(primitives: Sequence[Primitive], index: int) -> str:
    primitive = primitives[index]
    noun = "line" if isinstance(primitive, Line) else "circle" if is_closed(primitive) else "arc"
    return f"{noun} {index + 1}"


def _format_value(kind: AttributeKind, value: float) -> str:
    match kind:
        case AttributeKind.TYPE:
            return "an arc" if value else "a line"
        case AttributeKind.RELATIVE_LENGTH:
            return f"{value:.0f}%"
        case AttributeKind.ANGLE:
            return f"{value:.0f}°"
        case AttributeKind.SLOPE:
            slope = wrap_slope_deg(value)
            if abs(slope) <= SLOPE_TOLERANCE_DEG or abs(slope) >= 90 - SLOPE_TOLERANCE_DEG:
                return "level" if abs(slope) <= SLOPE_TOLERANCE_DEG else "upright"
            return f"{'rising' if slope > 0 else 'falling'} at {abs(slope):.0f}°"
        case AttributeKind.LOCATION | AttributeKind.SECOND_LOCATION:
            location_labels = {0: "at its start", 50: "in the middle", 100: "at its end"}
            matching_labels = (
                label
                for location, label in location_labels.items()
                if abs(value - location) <= LOCATION_TOLERANCE_PERCENT
            )
            return next(matching_labels, f"{value:.0f}% of the way along")
    return f"{value:.0f} units"
