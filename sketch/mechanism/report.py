"""Formatting of an analysis as JSON data and as text."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from recognizer.geometry import Point
from recognizer.geometry.planar import to_complex
from sketch.mechanism.analysis import Analysis
from sketch.mechanism.figure_report import list_answers, list_warnings
from sketch.mechanism.frame import Diagram, Frame, PointForce, UnknownLoad
from sketch.mechanism.kinds import (
    get_kind,
    has_option,
    list_assumptions,
    list_choices,
    list_quantities,
    setting,
)
from sketch.mechanism.parts import Mechanism, Part, UnitSystem
from sketch.mechanism.postprocessing.labels import format_unknown_load
from sketch.mechanism.scale import Scale
from sketch.mechanism.units import format_number, format_value, get_display_unit


def assign_part_names(mechanism: Mechanism) -> dict[int, str]:
    """Return a display name by part id: "Spring", or "Block 1" and "Block 2" for duplicate titles."""
    labels = {part.id: get_kind(part).get_title(part) for part in mechanism.parts}
    total_counts, running_counts = Counter(labels.values()), Counter[str]()
    for part_id, label in labels.items():
        running_counts[label] += 1
        labels[part_id] = f"{label} {running_counts[label]}" if total_counts[label] > 1 else label
    return labels


def report(mechanism: Mechanism, analysis: Analysis) -> dict[str, Any]:
    """Return `analysis` as JSON data. Positions are in metres from the page's bottom left, y up."""
    scale, part_names = Scale(mechanism.units_per_m), assign_part_names(mechanism)

    def serialize_position(position: Point) -> dict[str, float]:
        return dict(zip(("x_m", "y_m"), scale.to_world(to_complex(position)), strict=True))

    def serialize_bodies(frame: Frame) -> list[dict[str, Any]]:
        return [
            {"part": part_id, **_serialize_measurements(frame, part_id), **serialize_position(body.centre)}
            for part_id, body in frame.bodies.items()
        ]

    return {
        "symbols": _list_symbol_names(mechanism),
        "dof": analysis.dof,
        "modes_rad_s": [mode.frequency_rad_s for mode in analysis.modes],
        "reactions": [
            {**serialize_position(force.position), **_serialize_force(force)} for force in analysis.reactions
        ],
        "tensions_n": [span.tension_n for span in analysis.tensions],
        "parts": [_serialize_part(part, part_names[part.id]) for part in mechanism.parts],
        "mode_shapes": [
            [
                {"part": part, "dx_m": dx, "dy_m": dy, "turn_rad": rotation_rad}
                for part, (dx, dy, rotation_rad) in mode.shape.items()
            ]
            for mode in analysis.modes
        ],
        "release": serialize_bodies(analysis.release),
        "equilibrium": analysis.equilibrium and serialize_bodies(analysis.equilibrium),
        "contacts": [
            {"parts": [contact.part, contact.other], **serialize_position(contact.position)}
            | {key: getattr(contact, key) for key in ("normal_n", "friction_n", "sliding", "friction_needed")}
            for contact in (*analysis.touches, *analysis.sliding_contacts)
        ],
        "unknowns": [_serialize_unknown(unknown) for unknown in analysis.unknowns],
        "pins": [
            {"joint": pin.joint, "part": pin.part, **serialize_position(pin.position)}
            | {"fx_n": pin.force_n[0], "fy_n": pin.force_n[1], "force_n": math.hypot(*pin.force_n)}
            for pin in analysis.pins
        ],
        "members": [{"part": part, "axial_n": axial_n} for part, axial_n in analysis.axial_n.items()],
        "diagrams": [
            {"part": part} | {key: list(getattr(diagram, key)) for key in Diagram._fields[2:]}
            for part, diagram in analysis.diagrams.items()
        ],
        "labels": [{"part": part, "text": text} for part, text in analysis.release.captions.items()],
        "findings": [
            {
                "kind": diagnostic.kind,
                "message": diagnostic.message,
                "parts": list(diagnostic.parts),
                **serialize_position(diagnostic.position),
            }
            for diagnostic in analysis.findings
        ],
        "notes": list(analysis.notes),
        "values": [
            {
                "text": label.text,
                **serialize_position(label.at),
                "targets": [{"ids": list(target.ids), "key": target.key} for target in label.targets],
            }
            for label in mechanism.labels
        ],
        "answers": [
            {"text": label.text, "value": value, "unit": unit}
            for label, value, unit in list_answers(mechanism, analysis)
        ],
        "warnings": [
            {"message": warning.message, **serialize_position(warning.at)}
            for warning in list_warnings(mechanism)
        ],
    }


def report_text(mechanism: Mechanism, analysis: Analysis) -> str:
    """Return `analysis` of `mechanism` as human-readable text."""
    if not mechanism.parts:
        return "No parts were found."
    part_names, scale = assign_part_names(mechanism), Scale(mechanism.units_per_m)
    units = mechanism.unit_system

    def format_position(position: Point) -> str:
        symbol, size_m = get_display_unit("m", units)
        x, y = (format_number(round(value / size_m, 3)) for value in scale.to_world(to_complex(position)))
        return f"({x}, {y}) {symbol}"

    sections = {
        "Parts": [_describe_part(part, part_names[part.id], mechanism) for part in mechanism.parts],
        "Unknown loads": [
            format_unknown_load(unknown, units).replace("\n", ", ") for unknown in analysis.unknowns
        ],
        "Natural frequencies": [
            f"{format_value(mode.frequency_rad_s, 'rad/s')}, period {format_value(mode.period_s, 's')}"
            for mode in analysis.modes
        ],
        "Accelerations at release": [
            f"{part_names[part]}: {format_value(math.hypot(*body.acceleration_m_s2), 'm/s²', units)}"
            for part, body in analysis.release.bodies.items()
            if any(body.acceleration_m_s2)
        ],
        "Angular accelerations at release": [
            f"{part_names[part]}: {format_value(abs(alpha.value), alpha.unit, units)} "
            + ("anticlockwise" if alpha.value > 0 else "clockwise")
            for part, measurements in analysis.release.readings.items()
            if (alpha := measurements.get("alpha_rad_s2")) and alpha.value
        ],
        "Reactions at release": [
            f"at {format_position(force.position)}: {_describe_force(force, units)}"
            for force in analysis.reactions
        ],
        "Tensions at release": [
            f"{part_names[tension.part]}: {format_value(tension.tension_n, 'N', units)}"
            for tension in analysis.tensions
        ],
        "Contacts": list(_describe_contacts(analysis, part_names, units)),
        "Pin forces": [
            f"at {format_position(pin.position)}: {format_value(math.hypot(*pin.force_n), 'N', units)} "
            f"on {part_names[pin.part]}"
            for pin in analysis.pins
            if pin.part in analysis.diagrams or pin.part not in analysis.axial_n  # not a two-force member
        ],
        "Members": [
            f"{part_names[part]}: {format_value(abs(axial_n), 'N', units)} "
            + ("tension" if axial_n > 0 else "compression")
            for part, axial_n in analysis.axial_n.items()
            if axial_n
        ],
        "Bending": [
            f"{part_names[part]}: {_describe_bending(diagram, units)}"
            for part, diagram in analysis.diagrams.items()
        ],
        "Findings": [
            f"at {format_position(diagnostic.position)}: {diagnostic.message}"
            for diagnostic in analysis.findings
        ],
        "Answers": [
            label.text.removesuffix("?") + format_value(value, unit, units)
            for label, value, unit in list_answers(mechanism, analysis)
        ],
        "Warnings": [
            f"at {format_position(warning.at)}: {warning.message}" for warning in list_warnings(mechanism)
        ],
        "Notes": list(analysis.notes),
    }
    section_texts = ["\n  ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
    return "\n".join([section_texts[0], f"Degrees of freedom: {analysis.dof}", *section_texts[1:]])


def _list_symbol_names(mechanism: Mechanism) -> list[str]:
    """Return one name for each symbol that produced parts, then the kind of each part that has no ink."""
    source_names = {source.id: source.name for source in mechanism.sources if source.name}
    non_annotation_parts = [part for part in mechanism.parts if not has_option(part, "acts_as", "note")]
    source_ids = dict.fromkeys(part.source for part in non_annotation_parts)
    return [
        *(source_names[source] for source in source_ids if source in source_names),
        *(p.kind for p in non_annotation_parts if p.source not in source_names),
    ]


def _serialize_part(part: Part, part_name: str) -> dict[str, Any]:
    keys = [
        *(quantity.key for quantity in list_quantities(part)),
        *(choice.key for choice in list_choices(part)),
    ]
    settings = {key: setting(part, key) for key in keys}
    descriptions = [description for _, description in list_assumptions(part)]
    return {
        "id": part.id,
        "name": part_name,
        "kind": part.kind,
        "settings": settings,
        "assumptions": descriptions,
    }


def _serialize_measurements(frame: Frame, part_id: int) -> dict[str, float]:
    return {key: measurement.value for key, measurement in frame.readings[part_id].items()}


def _serialize_unknown(unknown: UnknownLoad) -> dict[str, Any]:
    """Return `unknown` as JSON data, with null for an infinite limit."""
    limits = {"min": unknown.minimum, "max": unknown.maximum}
    return {"name": unknown.name, "value": unknown.value, "parts": list(unknown.parts)} | {
        key: limit if limit is not None and math.isfinite(limit) else None for key, limit in limits.items()
    }


def _serialize_force(force: PointForce) -> dict[str, float]:
    return {"fx_n": force.force_n[0], "fy_n": force.force_n[1], "moment_n_m": force.torque_n_m}


def _describe_part(part: Part, part_name: str, mechanism: Mechanism) -> str:
    details = [
        *get_kind(part).format_caption(part, mechanism).splitlines(),
        *(description for _, description in list_assumptions(part)),
    ]
    details = [detail for detail in details if detail != get_kind(part).get_title(part).lower()]
    return f"{part_name}: {', '.join(details)}" if details else part_name


def _describe_force(force: PointForce, units: UnitSystem) -> str:
    components = (*force.force_n, force.torque_n_m)
    axis_labels = (("N", "right", "left"), ("N", "up", "down"), ("N·m", "anticlockwise", "clockwise"))
    phrases = [
        f"{format_value(abs(component), unit, units)} {positive_label if component > 0 else negative_label}"
        for component, (unit, positive_label, negative_label) in zip(components, axis_labels, strict=True)
        if component
    ]
    return (", ".join(phrases) or format_value(0, "N", units)) + (" (hand)" if force.kind == "hand" else "")


def _describe_contacts(analysis: Analysis, part_names: dict[int, str], units: UnitSystem) -> Iterator[str]:
    for contact in (*analysis.touches, *analysis.sliding_contacts):
        phrases = [f"normal force {format_value(contact.normal_n, 'N', units)}"]
        if contact.friction_n:
            phrases.append(f"friction {format_value(abs(contact.friction_n), 'N', units)}")
        if contact.friction_needed:
            phrases.append(f"needs μ ≥ {format_number(contact.friction_needed, 3)}")
        other_name = "its guide" if contact.other == contact.part else part_names[contact.other]
        yield f"{part_names[contact.part]} on {other_name}: {', '.join(phrases)}"


def _describe_bending(diagram: Diagram, units: UnitSystem) -> str:
    def describe_peak(label: str, values: Sequence[float], unit: str) -> str:
        value, station_m = max(zip(values, diagram.station_m, strict=True), key=lambda pair: abs(pair[0]))
        return f"{label} {format_value(value, unit, units)} at {format_value(station_m, 'm', units)}"

    curves = (
        ("shear", diagram.shear_n, "N"),
        ("moment", diagram.moment_n_m, "N·m"),
        ("deflection", diagram.deflection_m, "m"),
    )
    return "greatest " + ", ".join(describe_peak(*curve) for curve in curves)
