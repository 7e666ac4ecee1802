"""Analysis without time integration: degrees of freedom, initial forces, equilibrium and modes."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sketch.physics.dynamics.phase import Phase
from sketch.physics.island import Island, measure_islands
from sketch.physics.model import Contact, Ground, Id, Launch, Model
from sketch.physics.partition import IslandKey, Partition
from sketch.physics.postprocessing.measurement import Measurement
from sketch.physics.results import Analysis, Finding, Mode, Snapshot
from sketch.physics.statics.diagnostics import find_loaded_stops, generate_findings
from sketch.physics.statics.equilibrium import LocalPotential, find_equilibrium
from sketch.physics.statics.vibration import DofCounts, compute_modes, count_dofs, count_total_dofs
from sketch.physics.stepping.transitions import compute_seated_positions
from sketch.physics.system.constraints import Array
from sketch.physics.system.system import System, UnsolvableError
from sketch.physics.validation import validate_model


class IslandAnalysis(NamedTuple):
    """The analysis of one island in isolation."""

    island: Island  # in its initial state
    iterates: list[Array]  # iterates of the equilibrium search
    dof_counts: DofCounts
    findings: list[Finding]
    equilibrium: Snapshot | None = None
    modes: tuple[Mode, ...] = ()


def analyse(model: Model) -> Analysis:
    """Return the degrees of freedom, initial forces, equilibrium and modes of `model`.

    Raise InputError if `model` has invalid values. Any other problem is reported in `Analysis.findings`.
    """
    validate_model(model)
    if not model.bodies:
        release = Island(model).measure_snapshot()
        return Analysis(0, release, {}, release, (), ())
    island_results = _analyse_islands(Partition(model))
    release = measure_islands([result.island for result in island_results], 0.0)
    diagrams = {
        bar: diagram
        for result in island_results
        if not release.fault
        for bar, diagram in result.island.get_diagrams().items()
    }
    equilibria = [result.equilibrium for result in island_results if result.equilibrium]
    equilibrium = Snapshot.from_snapshots(equilibria, 0.0) if len(equilibria) == len(island_results) else None
    zero_shape = {body.id: (0.0, 0.0, 0.0) for body in model.bodies}
    modes = [
        Mode(mode.frequency_rad_s, {**zero_shape, **mode.shape}, equilibrium) if equilibrium else mode
        for result in island_results
        for mode in (result.modes if result.equilibrium else _compute_isolated_modes(result.island))
    ]
    modes.sort(key=lambda mode: mode.frequency_rad_s)
    findings = tuple(finding for result in island_results for finding in result.findings)
    dof = count_total_dofs([result.dof_counts for result in island_results])
    return Analysis(dof, release, diagrams, equilibrium, tuple(modes), findings)


def _analyse_islands(partition: Partition) -> list[IslandAnalysis]:
    """Return the analysis of each island of `partition`.

    Islands that meet during the equilibrium search are merged and analysed again.
    """
    island_results: dict[IslandKey, IslandAnalysis] = {}
    while island_results.keys() != partition.islands.keys():
        previous_results, island_results = island_results, {}
        for key, model in partition.islands.items():
            island_results[key] = result = previous_results.get(key) or _analyse_island(model)
            centres = np.reshape(result.iterates, (len(result.iterates), -1, 3))[:, :-1, :2]
            if partition.update_bounds(key[0], centres) and not partition.has_sleeping_contacts:
                break  # the remaining results would be discarded, or are found in the next pass
    return list(island_results.values())


def _analyse_island(model: Model) -> IslandAnalysis:
    island, system = Island(model), System(model)
    findings = [finding for finding in (island.measure_snapshot().fault, island.launch_error) if finding]
    with np.errstate(all="ignore"):
        q = compute_seated_positions(system)
        try:
            search = find_equilibrium(system, q)
        except UnsolvableError as error:
            dof_counts = count_dofs(
                system, dict.fromkeys(system.constraints.find_closed_constraints(q), 0), q, None
            )
            return IslandAnalysis(island, [q], dof_counts, findings or [error.finding])
        loaded_potential = None if island.fault else search.equilibrium or search.start
        dof_counts = count_dofs(system, search.start.phase.active_set, q, loaded_potential)
        if island.fault:
            return IslandAnalysis(island, [q], dof_counts, findings)
        findings += generate_findings(system, search, dof_counts.unconstrained_basis)
        result = IslandAnalysis(island, search.iterates, dof_counts, findings)
        if (
            search.equilibrium
            and not find_loaded_stops(search.equilibrium)
            and (equilibrium := _measure_equilibrium(search.equilibrium))
        ):
            return result._replace(
                equilibrium=equilibrium, modes=compute_modes(search.equilibrium, equilibrium)
            )
        return result


def _compute_isolated_modes(island: Island) -> tuple[Mode, ...]:
    """Return the modes of `island`, which has no equilibrium, with its open body-to-body contacts removed.

    A mechanism thus keeps its modes when a neighbour that it does not yet touch has no equilibrium.
    """
    model = island.system.model
    active_contact_ids = {patch.contact for patch in island.measure_snapshot().contact_patches}
    body_ids = {body.id for body in model.bodies}
    retained_elements = [
        e
        for e in model.elements
        if not isinstance(e, Contact) or e.other not in body_ids or e.id in active_contact_ids
    ]
    if island.fault or len(retained_elements) == len(model.elements):
        return ()
    islands = Partition(replace(model, elements=tuple(retained_elements))).islands.values()
    if len(islands) == 1:
        return ()
    flying_ids = {body.id for m in islands if _is_in_free_flight(m, active_contact_ids) for body in m.bodies}
    bodies = tuple(body for body in model.bodies if body.id not in flying_ids)
    elements = tuple(
        e for e in retained_elements if not (isinstance(e, Contact | Launch) and e.body in flying_ids)
    )
    island_results = (
        _analyse_islands(Partition(replace(model, bodies=bodies, elements=elements))) if bodies else []
    )
    return tuple(mode for result in island_results for mode in result.modes)


def _is_in_free_flight(model: Model, active_contact_ids: Collection[Id]) -> bool:
    """Return whether no joint, connector, load or contact among `active_contact_ids` acts in `model`."""
    return all(
        isinstance(e, Ground | Launch) or (isinstance(e, Contact) and e.id not in active_contact_ids)
        for e in model.elements
    )


def _measure_equilibrium(equilibrium: LocalPotential) -> Snapshot | None:
    phase = Phase(equilibrium.phase.system, equilibrium.phase.active_set)
    zero_velocity = np.zeros(len(equilibrium.q))
    phase.layout.rates[:] = 0.0  # motors are stopped
    try:
        q, _ = phase.initialize_state(0.0, equilibrium.q, zero_velocity)
    except UnsolvableError:
        return None
    return Measurement(phase, 0.0, np.concatenate((q, zero_velocity, (0.0, 0.0)))).snapshot
