"""Operations on arrays of vectors along their last axis, in single or double precision."""

import numpy as np
from numpy.typing import NDArray

type Float32s = NDArray[np.float32]

_COMPLEX_DTYPES = {4: np.complex64, 8: np.complex128}  # keyed by the item size of one component, in bytes


def compute_norms(vectors: NDArray) -> NDArray:
    """Return the Euclidean norm of each of the 2D `vectors`."""
    return np.abs(_view_as_complex(vectors))[..., 0]


def double_angles(tangents: NDArray) -> NDArray:
    """Return `tangents` squared as complex numbers, which doubles each angle and so removes the sign."""
    return np.square(_view_as_complex(tangents)).view(tangents.dtype)


def compute_squared_distances(first: NDArray, second: NDArray) -> NDArray:
    """Return the squared distance between every row of `first` and every row of `second`.

    >>> compute_squared_distances(np.array([[0.0, 0], [3, 0]]), np.array([[3.0, 4]])).tolist()
    [[25.0], [16.0]]
    """
    return DistanceTargets(second).compute_squared_distances(first)


class DistanceTargets:
    """Rows preprocessed so that distances to them take one matrix product: |a - b|² = -2a·b + |a|² + |b|²."""

    def __init__(self, rows: NDArray) -> None:
        squared_norms = _compute_squared_norms(rows)
        columns = [
            -2 * rows.swapaxes(-1, -2),
            np.ones_like(squared_norms)[..., None, :],
            squared_norms[..., None, :],
        ]
        self._columns = np.concatenate(columns, -2)

    def compute_squared_distances(self, *column_blocks: NDArray) -> NDArray:
        """Return the squared distance to each target from each row of the concatenated `column_blocks`."""
        rows = np.concatenate(
            [*column_blocks, np.ones((*column_blocks[0].shape[:-1], 2), column_blocks[0].dtype)], -1
        )
        rows[..., -2] = _compute_squared_norms(rows[..., :-2])
        squared_distances = rows @ self._columns
        return np.abs(squared_distances, out=squared_distances)


def evaluate_gaussian(squared_distances: NDArray, sigma: float) -> NDArray:
    """Return exp(-`squared_distances` / 2`sigma`²), with a lower bound that avoids slow subnormal numbers."""
    exponent = squared_distances * (-0.5 / sigma**2)
    return np.exp(np.maximum(exponent, -30, out=exponent), out=exponent)


def _compute_squared_norms(rows: NDArray) -> NDArray:
    return np.einsum("...k,...k->...", rows, rows)


def _view_as_complex(vectors: NDArray) -> NDArray:
    """Return a complex view of `vectors`, since numpy is slow along an axis of length two."""
    return np.ascontiguousarray(vectors).view(_COMPLEX_DTYPES[vectors.itemsize])
