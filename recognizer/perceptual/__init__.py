"""Veselova and Davis (2004): a description of the perceptually relevant constraints, from one example.

shapes, repeats          primitives as lines, arcs and ovals; zigzags and rows collapsed into one shape
figure                   measurements of the shapes
vocabulary, patterns     constraints on one or two shapes, and on three or more
groups, relevance        the group hierarchy, and the context-dependent relevance of each constraint
description              the constraints whose relevance exceeds the threshold
poses, matching          alignment of a drawing with a description, and the resulting errors
formatting               descriptions and violations as text
method                   the `RecognitionMethod` implementation
"""

from recognizer.perceptual.description import Description
from recognizer.perceptual.formatting import format_report, format_sentences
from recognizer.perceptual.method import PerceptualMethod

__all__ = ["Description", "PerceptualMethod", "format_report", "format_sentences"]
