"""One geometric solve in which written lengths and angles are hard constraints, and the drawing is the prior.

solver        nonlinear least squares over constraints of several priorities
skeleton      a mechanism as variables, with the constraints that keep each part's shape
attachments   the constraints that keep joints and contacts together
conventions   what is plainly horizontal, vertical, parallel or symmetric
tracks        the circle of a curved track; `track_measurements` follows it in the solve
measurement   what one written value fixes
lengths       dimension lines, and lengths and radii written beside parts
mass_centres  dots labelled G
angles        angle arcs and slope triangles
spring_travel the length that a spring needs for its compression
reshaping     `reshape_to_dimensions`: the scale, the solve, and the moved parts and annotations
"""
