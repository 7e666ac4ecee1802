"""Labels from link scores, and lines from labels."""

import numpy as np

from recognizer.roles.text_grouping import cluster_labels, join_lines


def test_wrong_link_is_outvoted():
    links = [(0, 1, 1.0), (2, 3, 1.0), (1, 2, 0.6), (0, 2, -0.9), (1, 3, -0.9)]
    assert cluster_labels(range(5), links) == [[0, 1], [2, 3], [4]]


def test_labels_side_by_side_form_a_line():
    boxes = np.array([(0, 0, 100, 30), (0, 45, 100, 75), (150, 5, 250, 35), (600, 0, 700, 30)], float)
    assert join_lines([[0], [1], [2], [3]], boxes) == [[0, 2], [1], [3]]
