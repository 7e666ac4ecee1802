"""What every subject of one explanation shares: the model, its numeric analysis, the symbols, a deadline."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sketch import physics
from sketch.explanation.assembly import create_load_set
from sketch.explanation.expressions import DerivationError, Expression
from sketch.explanation.free_bodies import BodyPartition, find_groups
from sketch.explanation.kinematics import Kinematics
from sketch.explanation.loads import LoadSet
from sketch.explanation.symbol_table import SymbolTable
from sketch.explanation.working import DraftStep, Working
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.physics import Id

MAX_BODY_COUNT = 40  # of one connected mechanism
TIMEOUT_S = 5.0  # of CPU time; no subject starts after it


@dataclass
class Release:
    """A connected mechanism at release, with its forces and velocities solved."""

    loads: LoadSet
    velocities: Kinematics | None
    is_static: bool
    speeds: list[Expression] = field(default_factory=list)  # those that the derivation has named so far

    def add_speeds(self, velocities: Kinematics | None) -> None:
        """Record the linear speeds among `velocities`."""
        symbols = velocities.symbols if velocities else ()
        self.speeds += [Expression.from_symbol(symbol) for symbol in symbols if symbol.unit == "m/s"]


class Context:
    """The solver's `release` of `compiled_model`, and in `reasons` why some subjects cannot be derived."""

    def __init__(self, compiled_model: CompiledModel) -> None:
        self._deadline = time.thread_time() + TIMEOUT_S
        self.compiled_model, self.model = compiled_model, compiled_model.model
        self.table = SymbolTable(compiled_model.mechanism)
        simulation = physics.Simulation(self.model)
        self.release, self.diagrams = simulation.measure(), simulation.diagrams()
        self.reasons: list[str] = []

    @cached_property
    def modes(self) -> tuple[physics.Mode, ...]:
        """The solver's modes. They need a search for the equilibrium, which may be slow."""
        return physics.analyse(self.model).modes

    @property
    def is_expired(self) -> bool:
        """Whether `TIMEOUT_S` has passed."""
        return time.thread_time() > self._deadline

    def derive_subject(
        self, derive: Callable[[Working], object], working: Working, heading: str = ""
    ) -> bool:
        """Add what `derive` derives to `working`, and return whether it succeeded.

        If it fails and there is a `heading`, add a step that says why.
        """
        subject = Working()
        try:
            if self.is_expired:
                raise DerivationError(f"The derivation takes more than {TIMEOUT_S:g} s.")
            derive(subject)
        except DerivationError as error:
            if heading:
                self.reasons.append(str(error))
                working.steps.append(DraftStep(f"{heading}: not derived", str(error)))
            return False
        working.extend(subject)
        return True

    def group_bodies(self, snapshot: physics.Snapshot) -> list[list[Id]]:
        """Return the sets of bodies that exert forces on each other in `snapshot`."""
        pairs = [
            (force.body, force.source_body) for force in snapshot.forces if force.source_body is not None
        ]
        return find_groups((body.id for body in self.model.bodies if body.id in snapshot.poses), pairs)

    def create_loads(
        self, body_ids: Sequence[Id], snapshot: physics.Snapshot, has_members: bool = False
    ) -> LoadSet:
        """Return the loads on `body_ids` in `snapshot`. `has_members` allows two-force members."""
        if len(body_ids) > MAX_BODY_COUNT:
            raise DerivationError(
                f"This has {len(body_ids)} bodies, and at most {MAX_BODY_COUNT} are explained."
            )
        return create_load_set(
            BodyPartition(self.compiled_model, snapshot, body_ids, self.table, has_members)
        )
