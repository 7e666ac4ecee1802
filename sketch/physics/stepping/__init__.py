"""Time integration.

transitions    starts a phase, from the initial configuration or after a change of contact
stepper        Runge–Kutta steps within a phase
stiffness      replaces them by `exponential` steps while a spring or damper keeps them short
tolerance      adaptive control of the step error tolerance
events         detection of the time at which a phase ends, using `collisions` and `root_finding`
singularities  extrapolation across a singular configuration of a linkage
"""
