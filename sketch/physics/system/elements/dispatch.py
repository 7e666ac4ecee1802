"""Selects the row builder for each element of a model. A new element class needs one case here."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, assert_never

from sketch.physics.model import (
    Belt,
    Contact,
    Element,
    Force,
    Ground,
    Guide,
    Hold,
    Launch,
    Load,
    Mesh,
    Motor,
    Pin,
    Rack,
    Rope,
    Slider,
    Spring,
    Torque,
    TorsionSpring,
    Weld,
)
from sketch.physics.system.constraints import ConstraintRow, UnilateralConstraint
from sketch.physics.system.elements.gears import build_mesh_rows, build_rack_rows
from sketch.physics.system.elements.joints import build_joint_rows, build_slider_contacts
from sketch.physics.system.elements.loads import build_load_elements
from sketch.physics.system.elements.rope_route import RopeRoute
from sketch.physics.system.elements.springs import build_spring_rows, build_torsion_element
from sketch.physics.system.force_set import ForceElement
from sketch.physics.system.reference import ReferenceConfiguration


class ElementRows(NamedTuple):
    """The rows of one or more elements, grouped by their role in the equations of motion."""

    joint_rows: Sequence[ConstraintRow] = ()  # bilateral: g = 0, or ġ = rate
    force_elements: Sequence[ForceElement] = ()
    routes: Sequence[RopeRoute] = ()  # each has spans and stops, which change during a run
    stops: Sequence[UnilateralConstraint] = ()  # travel limits; a loaded stop invalidates an equilibrium
    slider_contacts: Sequence[UnilateralConstraint] = ()


def build_element_rows(element: Element, reference: ReferenceConfiguration) -> ElementRows:
    """Return the rows of `element`, defined in the configuration `reference`."""
    match element:
        case Pin() | Weld() | Guide() | Hold() | Motor():
            return ElementRows(joint_rows=build_joint_rows(element, reference))
        case Slider():
            return ElementRows(
                joint_rows=build_joint_rows(element, reference),
                slider_contacts=build_slider_contacts(element, reference),
            )
        case Spring():
            force_element, stop = build_spring_rows(element, reference)
            return ElementRows(force_elements=[force_element], stops=[stop] if stop.gap.offset else [])
        case TorsionSpring():
            return ElementRows(force_elements=[build_torsion_element(element, reference)])
        case Rope() | Belt():
            return ElementRows(routes=[RopeRoute(element, reference)])
        case Mesh():
            return ElementRows(joint_rows=build_mesh_rows(element, reference))
        case Rack():
            return ElementRows(joint_rows=build_rack_rows(element, reference))
        case Force() | Torque() | Load():
            return ElementRows(force_elements=build_load_elements(element, reference))
        case Launch() | Ground() | Contact():
            # A launch only sets initial velocities, and `ContactPairs` builds contact rows on demand.
            return ElementRows()
    assert_never(element)


def collect_element_rows(elements: Iterable[Element], reference: ReferenceConfiguration) -> ElementRows:
    """Return the concatenated rows of `elements`, defined in the configuration `reference`."""
    rows_by_element = [
        build_element_rows(element, reference) for element in elements if not isinstance(element, Contact)
    ]
    return ElementRows._make(
        list(chain.from_iterable(role_rows))
        for role_rows in zip(ElementRows(), *rows_by_element, strict=True)
    )
