"""The geometric constraint solver that updates a drawing after a drag or a typed length or angle.

node_graph    the drawing as nodes and edges
relations     detection of horizontal, parallel, fixed and hanging elements
constraints   the hard and soft constraints of an edit, by priority
solver        Newton's method on the constraints, using prioritized `least_squares`
displacement  the graph with translated nodes, and the resulting mechanism
"""
