"""Regularization of hand-drawn geometry.

snap         applies the constraints in priority order
directions   infers the intended direction of each part, except those that `written_angles` finds
rotation     rotates rigid parts to those directions
coincidence  closes the gaps at joints, and `ground_joins` those between grounds
regularity   makes nearly centred, collinear or equal geometry exactly so
solver       finds the minimum displacement that satisfies the constraints
propagation  moves joints, ropes, torques and loads with their parts
"""
