"""InkML input and output. Each `traceGroup` that contains traces corresponds to one press of Done.

traces     decodes the text of a trace to channel values
contexts   resolves the channels, units, transform and brush of a trace
views      resolves groups and views to ranges of trace points
reading    parses a document into stroke groups
writing    serializes stroke groups as a document
"""

from sketch.formats.inkml.reading import InkGroup, read_inkml
from sketch.formats.inkml.writing import write_inkml

__all__ = ["InkGroup", "read_inkml", "write_inkml"]
