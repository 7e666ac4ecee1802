"""Inference of the joints between part candidates, and of what a textbook figure leaves unsaid.

inference        runs the modules below in order, through `locked_joints`, which keeps the user's joints
arrow_roles      what each arrow does; `load_attachment` joins it to a part, after `load_splitting`
pins             endpoints that meet, on their `pin_parents`; `pin_circles` adds crossings and slots
gears            meshes and racks
contacts         bodies that rest or slide; `ground_joints` decides how a bar meets a surface
role_inference   strings, brackets, axles and rolling
frames           rigid corners
assumptions      rollers, guides and particles; `masses` decides what is massless
plausibility     counts the defects of the result, for choosing among close alternatives

`evidence` queries the labels, `members` finds two-force members, and `mobility` finds the bars that can move.
"""
