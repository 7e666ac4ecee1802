"""The textbook's working for a mechanism: free bodies, equations and their solution.

derivation        `explain_mechanism`, which chooses the subjects; `context` is what they share
steps             its result, as plain data
formatting        that result as text, LaTeX and JSON

expressions       symbols, polynomials and equations
symbol_table      the figure's names, with `titles` for its parts and `dimensions` for its lengths and angles
bare_names        binds the names that have no value
notation          expressions as text, LaTeX and Python
working           the steps under construction, and the checked numeric solution
formulas          the solution in symbols

free_bodies       rigid groups, two-force members and joints
loads             the loads on them, which `assembly` adds from `applied_loads`, `connectors` and `supports`
mobility          the motions that the constraints allow
kinematics        coordinates, and the relations between them
balance           Newton's laws for one free body, with its `inertia` and one of the `diagrams`
quadratic_forms   kinetic and potential energy

forces            statics and dynamics at release
trusses           the methods of joints and of sections
beams             shear, moment and the elastic curve
compatibility     redundant forces, from the `strain_energy`
velocities        transmissions, and `linkages` with their constructions; `crank_sweep` turns the crank
vibration         chooses between `flexible_modes` and a `linearization`, which leads to `motion_equations`,
                  `modes` and the `forced_response`; `harmonic_response` is the numeric check
later_motion      `energy` and momentum, up to an instant that `instants` finds
"""
