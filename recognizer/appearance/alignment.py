"""Warping of the shortlisted templates onto a drawing, and selection of the best alignments."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from recognizer.appearance.match_features import MatchFeatures, extract_match_features
from recognizer.appearance.point_features import stack_features
from recognizer.appearance.template_index import Candidate
from recognizer.appearance.warp import evaluate_basis, fit_warps
from recognizer.geometry import Floats, Indices
from recognizer.geometry.vectors import Float32s, compute_squared_distances

MAX_ALIGNMENT_COUNT = 6
MAX_ALIGNMENTS_PER_SYMBOL = 2  # so that at least three symbols can be ranked
HISTOGRAM_WEIGHT = 0.4  # relative to the warp residual, in selecting alignments

# Freeing a block this large stops glibc from returning the few megabytes of temporary arrays to the kernel
# after every drawing. The resulting page faults took a third of the run time.
np.empty(16_000_000, np.uint8)


class Alignment(NamedTuple):
    """The warp of one template onto one drawing."""

    candidate: Candidate
    coefficients: Float32s

    def transform_points(self, xy: Floats) -> Floats:
        """Return the drawing positions of the example's points `xy`. Both are in page units."""
        _, _, template, query, pose, _ = self.candidate
        points = template.cloud.from_page(xy).astype("f4")
        stroke_one_hot = template.features.stroke_one_hot[
            compute_squared_distances(points, template.cloud.xy).argmin(1)
        ]
        return query.cloud.to_page(
            (points + evaluate_basis(points, stroke_one_hot) @ self.coefficients) @ pose.T
        )


def align_candidates(candidates: list[Candidate]) -> tuple[list[Alignment], MatchFeatures]:
    """Return the best alignments of the non-empty `candidates`, and their match features."""
    template = stack_features([candidate.template.features for candidate in candidates])
    query = stack_features([candidate.query.features for candidate in candidates])
    query = query.apply_poses(np.array([candidate.pose for candidate in candidates]))
    warps = fit_warps(template, np.array([candidate.template.bases for candidate in candidates]), query)
    similarity = np.array([candidate.similarity for candidate in candidates], "f4")
    # Along the last axis, numpy's argmin is much faster than min.
    template_residuals = np.take_along_axis(
        warps.squared_distances, warps.squared_distances.argmin(2)[..., None], 2
    )[..., 0]
    residual = np.sqrt(
        (template_residuals * template.weight + warps.squared_distances.min(1) * query.weight).sum(1)
    )
    rows = _select_best_rows(candidates, residual + HISTOGRAM_WEIGHT * np.sqrt(np.abs(1 - similarity)))
    match_features = extract_match_features(
        template.select_rows(rows), query.select_rows(rows), warps.select_rows(rows), similarity[rows]
    )
    return [Alignment(candidates[row], warps.coefficients[row]) for row in rows], match_features


def _select_best_rows(candidates: list[Candidate], costs: Float32s) -> Indices:
    rows = []
    counts_by_symbol: Counter[str] = Counter()
    for row in np.argsort(costs):
        name = candidates[row].symbol.name
        counts_by_symbol[name] += 1
        if counts_by_symbol[name] <= MAX_ALIGNMENTS_PER_SYMBOL:
            rows.append(row)
    return np.array(rows[:MAX_ALIGNMENT_COUNT])
