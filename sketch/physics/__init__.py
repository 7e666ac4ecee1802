"""Planar rigid-body mechanics: dynamics, statics and vibration, in SI units with y up.

model, results  input and output data types; `validation` checks a model
system          the numerical form of a model
dynamics        forces and accelerations at one instant
stepping        time integration
postprocessing  result quantities at one instant
statics         equilibrium, unknown loads and vibration modes
frequency_response  the steady response to a harmonic load
partition       splits a model into independently solved sets of bodies, each an `island`
simulation, analysis  the two entry points, which merge the islands' results

Importing the package loads only the data types. The solvers and scipy are imported on first use.
"""

from sketch.physics.model import (
    EARTH_GRAVITY_M_S2,
    MAX_RAMP_ANGLE_RAD,
    Anchor,
    Bar,
    Belt,
    Body,
    Contact,
    Disc,
    Element,
    Force,
    Ground,
    Guide,
    Hold,
    Id,
    Launch,
    Load,
    Mesh,
    Model,
    Motor,
    PegFriction,
    Pin,
    Polygon,
    Rack,
    Rim,
    Rope,
    Slider,
    Spring,
    Torque,
    TorsionSpring,
    Vec,
    Weld,
    Wrap,
)
from sketch.physics.results import (
    Analysis,
    AppliedForce,
    ContactPatch,
    Diagram,
    Energy,
    Finding,
    LoadRange,
    Mode,
    Motion,
    Pose,
    Snapshot,
    Span,
    SpringMeasurement,
    State,
    TorsionMeasurement,
)
lazy from sketch.physics.analysis import analyse
lazy from sketch.physics.simulation import Simulation
lazy from sketch.physics.statics.unknown_loads import solve_unknown_loads
lazy from sketch.physics.validation import validate_body_count

__all__ = [
    "EARTH_GRAVITY_M_S2",
    "MAX_RAMP_ANGLE_RAD",
    "Analysis",
    "Anchor",
    "AppliedForce",
    "Bar",
    "Belt",
    "Body",
    "Contact",
    "ContactPatch",
    "Diagram",
    "Disc",
    "Element",
    "Energy",
    "Finding",
    "Force",
    "Ground",
    "Guide",
    "Hold",
    "Id",
    "Launch",
    "Load",
    "LoadRange",
    "Mesh",
    "Mode",
    "Model",
    "Motion",
    "Motor",
    "PegFriction",
    "Pin",
    "Polygon",
    "Pose",
    "Rack",
    "Rim",
    "Rope",
    "Simulation",
    "Slider",
    "Snapshot",
    "Span",
    "Spring",
    "SpringMeasurement",
    "State",
    "Torque",
    "TorsionMeasurement",
    "TorsionSpring",
    "Vec",
    "Weld",
    "Wrap",
    "analyse",
    "solve_unknown_loads",
    "validate_body_count",
]
