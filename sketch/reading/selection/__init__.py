"""Selection of the parts that a figure's marks depict.

`shapes` restates each mark as geometry. One pure detector per concept returns scored hypotheses over those
shapes, with contacts and labels as evidence, and `packing` selects the best set that shares no shape.
"""

from sketch.reading.candidates import PIN
from sketch.reading.selection.packing import Selection, rank_selections, select_parts

__all__ = ["PIN", "Selection", "rank_selections", "select_parts"]
