"""Binding of labels to what they describe: by dimension first, then name, containment, leader and distance.

statements     what each reading of a text can mean: its name, and its value under each measure
annotations    the marks that describe a figure and are no part of it; `slopes` finds slope triangles
mark_correction  a line that is an angle's arc, and a letter that is a ball
targets        the cost of giving a measure to a mark
assignment     names, then one optimal assignment of values to marks
context_model  the probability of each reading of a label; `plausibility` compares it with the drawing
choices        one reading for each label, chosen jointly with the assignment
figures        `bind_labels`: all of these, in order
surfaces       a floor and a wall as separate surfaces, where each has its own friction
settings       bound values as the settings of parts and contacts; `load_sections` for a divided load
questions      the computed quantity that each `a = ?` asks for
records        `apply_labels`: the settings, the dimension solve, and the stored labels
uncertainty    what the answer may be wrong about
"""

from sketch.reading.binding.figures import bind_labels
from sketch.reading.binding.records import apply_labels

__all__ = ["apply_labels", "bind_labels"]
