"""Synthetic symbols, in families that differ by one detail, drawn by simulated writers.

The real datasets have fewer than 100 symbols. These prevent the match classifier from overfitting to them,
and teach it which differences matter (a part, a bend, a corner) and which do not (a zigzag count, a hook,
a pen lift).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from recognizer import Stroke

type Rng = np.random.Generator
type Path = np.ndarray  # complex points

STYLE_PROBABILITIES = {
    "line": 0.64,
    "shallow_arc": 0.16,
    "arc": 0.1,
    "zigzag": 0.05,
    "coil": 0.02,
    "wave": 0.03,
}
MARK_PROBABILITIES = {
    "ring": 0.28,
    "wheel": 0.1,
    "head": 0.14,
    "bar": 0.12,
    "cross": 0.07,
    "dot": 0.05,
    "hatch": 0.1,
    "parallel": 0.07,
    "wedge": 0.07,
}


@dataclass(frozen=True)
class Edge:
    start: int
    end: int
    style: str
    side: int
    starts_stroke: bool  # whether most writers lift the pen before this edge


@dataclass(frozen=True)
class Mark:
    kind: str
    edge_index: int  # the edge that the mark ends or lies along
    is_centred: bool  # a small mark is at the symbol's centre instead
    size: float


@dataclass(frozen=True)
class Design:
    nodes: Path
    edges: tuple[Edge, ...]
    marks: tuple[Mark, ...]


def generate_family(rng: Rng, family_size: int, is_upright: bool) -> list[Design]:
    """Return up to `family_size` designs: a base design, and variants that differ by one mutation each."""
    base = _generate_design(rng)
    mutations = [
        _change_edge_style,
        _add_mark,
        _remove_mark,
        _add_edge,
        _remove_edge,
        _move_node,
        *[_rotate_design] * is_upright,
    ]
    variants = (mutations[k](base, rng) for k in rng.permutation(len(mutations)))
    return [base, *(variant for variant in variants if variant)][:family_size]


def draw_design(design: Design, rng: Rng, noise_level: float) -> list[Stroke]:
    nodes = design.nodes + _sample_noise(rng, 0.045 * noise_level, len(design.nodes))
    paths: list[Path] = []
    for previous_edge, edge in zip((None, *design.edges), design.edges, strict=False):
        path = _build_edge_path(nodes[edge.start], nodes[edge.end], edge, rng, noise_level)
        if previous_edge and previous_edge.end == edge.start and edge.starts_stroke == (rng.random() < 0.17):
            paths[-1] = np.concatenate([paths[-1], path])
        else:
            paths.append(path)
    for mark in design.marks:
        offset = _sample_noise(rng, 0.03 * noise_level)
        paths += [path + offset for path in _build_mark_paths(mark, design, nodes, rng, noise_level)]
    paths += _generate_extra_strokes(paths, rng, noise_level)
    rotation, stretch = (
        np.exp(1j * rng.laplace(0, 0.07 * noise_level)),
        _sample_noise(rng, 0.07 * noise_level),
    )
    stretch += np.clip(rng.laplace(0, 0.08 * noise_level), -0.45, 0.45)
    noisy_paths = (_add_hand_noise(path, rng, noise_level) for path in paths)
    transformed_paths = (100 * rotation * (path + stretch * path.conj()) for path in noisy_paths)
    return [Stroke(np.column_stack([path.real, path.imag])) for path in transformed_paths]


def _sample_noise(rng: Rng, standard_deviation: float, count: int | None = None) -> Path:
    return rng.normal(0, standard_deviation, count) + 1j * rng.normal(0, standard_deviation, count)


def _sample_key(rng: Rng, probabilities: dict[str, float]) -> str:
    return str(rng.choice(list(probabilities), p=list(probabilities.values())))


def _generate_edge(rng: Rng, start: int, end: int) -> Edge:
    return Edge(start, end, _sample_key(rng, STYLE_PROBABILITIES), rng.choice([-1, 1]), rng.random() < 0.3)


def _generate_mark(rng: Rng, edge_count: int) -> Mark:
    return Mark(
        _sample_key(rng, MARK_PROBABILITIES),
        rng.integers(edge_count),
        rng.random() < 0.3,
        rng.uniform(0.22, 0.5),
    )


def _generate_design(rng: Rng) -> Design:
    node_count, is_closed = rng.choice([2, 2, 3, 3, 4, 4, 5]), rng.random() < 0.45
    if is_closed:
        nodes = np.exp(2j * np.pi * (np.arange(node_count) + rng.integers(4) / 4) / node_count)
        nodes = nodes.real + 1j * nodes.imag * rng.choice([1, 1, 0.6, 0.3])
    else:
        cells = rng.choice(9, node_count, replace=False)
        nodes = 0.8 * (cells % 3 - 1 + 1j * (cells // 3 - 1))
    edges = [_generate_edge(rng, k, (k + 1) % node_count) for k in range(node_count - (not is_closed))]
    if is_closed and node_count == 2:
        edges = [replace(edges[0], style="arc", side=1), replace(edges[1], side=1)]
    design = Design(
        nodes, tuple(edges), tuple(_generate_mark(rng, len(edges)) for _ in range(rng.integers(3)))
    )
    for _ in range(rng.choice([0, 0, 1, 2])):
        design = _add_edge(design, rng)
    return design


def _change_edge_style(design: Design, rng: Rng) -> Design:
    k = rng.integers(len(design.edges))
    old_edge = design.edges[k]
    style = (
        _sample_key(rng, {"shallow_arc": 0.6, "arc": 0.25, "zigzag": 0.15})
        if old_edge.style == "line"
        else "line"
    )
    return replace(design, edges=(*design.edges[:k], replace(old_edge, style=style), *design.edges[k + 1 :]))


def _add_mark(design: Design, rng: Rng) -> Design | None:
    mark = _generate_mark(rng, len(design.edges))
    is_occupied = any(existing_mark.edge_index == mark.edge_index for existing_mark in design.marks)
    return None if is_occupied else replace(design, marks=(*design.marks, mark))


def _remove_mark(design: Design, _: Rng) -> Design | None:
    return replace(design, marks=design.marks[1:]) if design.marks else None


def _add_edge(design: Design, rng: Rng) -> Design:
    """Return `design` with one more edge, from a corner, from an edge's midpoint, or detached."""
    parent_edge = design.edges[rng.integers(len(design.edges))]
    start, end = design.nodes[[parent_edge.start, parent_edge.end]]
    root = rng.choice([start, (start + end) / 2, _sample_noise(rng, 0.5)])
    tip = root + rng.uniform(0.6, 1.4) * (end - start) / abs(end - start) * 1j ** rng.choice(
        [1, -1, 1.5, -1.5]
    )
    edge = _generate_edge(rng, len(design.nodes), len(design.nodes) + 1)
    return replace(design, nodes=np.append(design.nodes, [root, tip]), edges=(*design.edges, edge))


def _remove_edge(design: Design, _: Rng) -> Design | None:
    return replace(design, edges=design.edges[:-1]) if len(design.edges) > 1 else None


def _move_node(design: Design, rng: Rng) -> Design | None:
    nodes = design.nodes.copy()
    nodes[rng.integers(len(nodes))] += 0.9 * np.exp(2j * np.pi * rng.random())
    return replace(design, nodes=nodes) if len(design.edges) > 2 else None


def _rotate_design(design: Design, rng: Rng) -> Design:
    return replace(design, nodes=design.nodes * 1j ** rng.choice([-0.5, 0.5]))


def _build_edge_path(start: complex, end: complex, edge: Edge, rng: Rng, noise_level: float) -> Path:
    fractions, variation = np.linspace(0, 1, 120), np.exp(rng.normal(0, 0.22 * noise_level))
    if edge.style in ("line", "shallow_arc", "arc"):
        sweep = {
            "line": rng.normal(1e-3, 0.14 * noise_level),
            "shallow_arc": 1.4 * variation,
            "arc": np.pi * variation**0.4,
        }
        arc_points = np.exp(1j * edge.side * sweep[edge.style] * fractions) - 1
        return start + (end - start) * arc_points / arc_points[-1]
    cycle_count = rng.integers(2, 4) if edge.style == "wave" else rng.integers(2, 9)
    lead = rng.uniform(0, 0.22)
    phase = 2 * np.pi * cycle_count * np.clip((fractions - lead) / (1 - 2 * lead), 0, 1) * rng.choice([-1, 1])
    offsets = {
        "zigzag": 0.13j * np.arcsin(np.sin(phase)),
        "wave": 0.08j * np.sin(phase),
        "coil": 0.16j * np.sin(phase) + 0.35 / cycle_count * (1 - np.cos(phase)),
    }
    return start + (end - start) * (fractions + variation * offsets[edge.style])


def _build_mark_paths(
    mark: Mark, design: Design, nodes: Path, rng: Rng, noise_level: float
) -> Iterator[Path]:
    edge = design.edges[mark.edge_index % len(design.edges)]
    start, end = nodes[[edge.start, edge.end]]
    mark_vector = (
        (end - start) / abs(end - start) * mark.size * np.exp(_sample_noise(rng, 0.15 * noise_level))
    )
    mark_vector *= np.exp(rng.normal(0, 0.15 * noise_level))
    centre = nodes.mean() if mark.is_centred else end + 0.6 * mark_vector
    ring = np.exp(1j * (rng.uniform(0, 7) + np.linspace(0, rng.normal(6.4, 0.35 * noise_level), 40)))
    match mark.kind:
        case "ring":
            yield centre + 0.6 * mark_vector * ring
        case "wheel":
            yield nodes.mean() + (0.45 + 1.3 * abs(mark_vector)) * ring
        case "dot":
            yield centre + 0.3 * mark_vector + rng.uniform(0, 0.04) * ring
        case "bar":
            yield end + mark_vector * np.array([-1j, 1j])
        case "cross":
            yield from (
                centre + 0.5 * mark_vector + 0.7 * mark_vector * np.array([-direction, direction])
                for direction in (1, 1j)
            )
        case "wedge":
            yield end + mark_vector * np.array([0, 1.3 + 0.8j, 1.3 - 0.8j, 0])
        case "head":
            head = end + mark_vector * np.array([-0.9 + 0.6j, 0, -0.9 - 0.6j])
            yield from [head] if rng.random() < 0.7 else [head[:2], head[1:]]
        case "parallel":
            yield _build_edge_path(start, end, edge, rng, noise_level) + 1j * edge.side * mark_vector
        case "hatch":
            for fraction in np.linspace(0.15, 0.85, rng.integers(3, 9)):
                root = start + (end - start) * fraction + _sample_noise(rng, 0.02 * noise_level)
                yield root + mark_vector * np.array(
                    [0, 1j * edge.side - 0.6 + _sample_noise(rng, 0.1 * noise_level)]
                )


def _generate_extra_strokes(paths: list[Path], rng: Rng, noise_level: float) -> list[Path]:
    """Return a random selection of a retraced line, a partial retrace and a stray tap."""
    path = paths[rng.integers(len(paths))]
    extra_paths = [path, path[: max(2, len(path) // 5)], path[:1] + _sample_noise(rng, 0.5)]
    return [extra_path for extra_path in extra_paths if rng.random() < 0.04 * noise_level]


def _add_hand_noise(path: Path, rng: Rng, noise_level: float) -> Path:
    """Return `path` with rounded corners, jitter, endpoint drift and occasionally a hook."""
    exact_stroke = Stroke(np.column_stack([path.real, path.imag]))
    points = exact_stroke.interpolate_points(
        np.linspace(0, exact_stroke.length, 2 + int(exact_stroke.length / 0.025))
    ) @ np.array([1, 1j])
    if len(points) < 8:
        return points
    points = gaussian_filter1d(points, 0.1 + rng.exponential(0.9 * noise_level), mode="nearest")
    jitter = gaussian_filter1d(_sample_noise(rng, 0.1 * noise_level, len(points)), 14, mode="wrap")
    drift = np.linspace(
        *_sample_noise(rng, 0.028 * noise_level * min(1, exact_stroke.length), 2), len(points)
    )
    points = (points + jitter + drift)[:: rng.choice([-1, 1])]
    if rng.random() < 0.2 * noise_level:
        points = np.append(points, points[-1] + _sample_noise(rng, 0.06 * min(1, exact_stroke.length)))
    return points
