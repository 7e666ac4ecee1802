"""Forces and accelerations at one instant.

active_set       which ropes are taut, and which contacts stick or slide
impact           impulses, with restitution
complementarity  the problem that both of those solve
lemke            a slower, more robust solver for the same problem
track_impacts    lossless corners and head-on collisions, for bodies on tracks
phase            the equations of motion for a fixed active set, composed of the next three
row_layout       the order of their rows
dynamics_solver  their accelerations and constraint forces
massless         the additional equations for massless parts
linear_solver    matrix factorization, with `band_matrix` for long chains
decomposition    null spaces and least squares, sparse for large models
"""
