"""Symbol recognition: strokes in, ranked symbols out. Each stage imports only those listed above it.

errors, graph  general utilities: the input error, and connected components
signals        differences, ranges and peaks of one-dimensional arrays
geometry       strokes, lines and arcs, and their spatial relations
segmentation   segmentation of strokes into lines and arcs, incremental or in batch
symbols        data types for training examples and recognition results
storage        JSON serialization of symbols, written through `atomic_file`
appearance     the default method's shortlist and elastic alignment
network        the method of Calhoun et al.
perceptual     the method of Veselova and Davis
handwriting    recognition of handwritten labels
library        training, ranking and recognition by any of the methods
roles          classification of strokes as text or drawing, and grouping of text into labels
grouping       partitioning of many strokes into one group per symbol
"""

# Lazy, so that importing one stage does not load the others.
lazy from recognizer.geometry import Arc, Line, Stroke
lazy from recognizer.library import Library
lazy from recognizer.segmentation import segment
lazy from recognizer.symbols import Example, Explanation, Match, Symbol

__all__ = ["Arc", "Example", "Explanation", "Library", "Line", "Match", "Stroke", "Symbol", "segment"]
