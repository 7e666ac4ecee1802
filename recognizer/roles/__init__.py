"""Classifies each stroke as text or a kind of drawing, and groups text strokes into labels and lines.

neighbors       each stroke's nearest strokes, from a spatial index
features        scale-free features of the strokes and of the links to their neighbors
model           the message-passing network
text_grouping   labels from link scores, and lines from labels
classification  the public functions
"""

from recognizer.roles.classification import ROLES, StrokeRoles, classify_strokes, group_text

__all__ = ["ROLES", "StrokeRoles", "classify_strokes", "group_text"]
