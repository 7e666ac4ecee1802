"""Interpretation of ink as parts and joints. Each Done runs these stages on all the ink of its region.

incremental  finds the region and what the user has fixed in it, and writes the result back under the same ids
extraction   turns strokes into `marks`: lines, outlines, symbols, arrows, dimensions and text
binding      gives each label's value to a mark, in a `figure`; at the end, it sets the parts' numbers
selection    chooses the part candidates of an `interpretation` from scored hypotheses
joints       infers the joints between them, and the textbook assumptions
snapping     regularizes the hand-drawn geometry
dimensions   reshapes the parts to the written lengths and angles

`pipeline` has the entry points, and `stages` the calls from extraction to snapping.
`symbols` recognizes single symbols, by their `templates` and by their structure (`detectors`).
`features` measures strokes, and `contact_detection` finds bodies that touch surfaces.
`candidates` are the mutable parts and joints, and `proximity` finds those that touch.
`kind_groups` lists the part kinds that have each shape or capability.
"""

# Lazy, because the window needs only `templates` and must start quickly.
lazy from sketch.reading.pipeline import read, reread, settle

__all__ = ["read", "reread", "settle"]
