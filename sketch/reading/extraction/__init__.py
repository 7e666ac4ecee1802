"""Extraction of a figure's marks from its strokes. docs/reading.md gives an overview.

extract                              the entry point
normalization, edges, figure_ink     the detectors' input: strokes at a standard scale, cut at their corners
role_evidence                        corrections to the strokes' learned roles
hypotheses, packing, selected_marks  weighted hypotheses, their selection, and the resulting marks
arrows, curves, dampers, dashed_lines, dimensions, loads, polygons, supports, surfaces, symbols
                                     the detectors of drawn marks
text, label_splitting, label_repair, writing
                                     labels, prose and formulas
merging, wrapped_curves, arcs, ground_sides, incidence, small_bodies
                                     refinement of the selected marks
"""

from sketch.reading.extraction.extract import extract_marks

__all__ = ["extract_marks"]
