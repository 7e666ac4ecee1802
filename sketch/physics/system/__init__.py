"""The numerical form of a model.

constraints       rows: scalar functions of the body coordinates, with exact derivatives
row_batch         evaluates many rows together
reference         the initial configuration, in which the rows are defined
elements          the rows of each joint, spring, rope, contact and load
collision_shapes  shapes as flat and circular faces
particle_faces    the faces with which a particle follows a surface
face_pairs        the pairs of faces that can touch
broad_phase       the contacts whose bounding boxes meet
contact_pairs     the gaps between faces
inertia           the mass matrix and the weight
scales            the characteristic size, speed and masses, and the tolerances
constraint_set    all joints, rope spans, stops and contacts
force_set         the force laws of all springs, dampers and loads
system            composes the last four for one model
"""
