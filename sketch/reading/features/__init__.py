"""Geometric features of unclassified ink.

stroke_features  one stroke's segments, curves and circles
curve_fitting    a curved stroke as exact arcs and lines
line_graph       the joints and triangles among lines
"""
