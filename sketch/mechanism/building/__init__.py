"""Conversion of parts and joints to a physics model.

joints            adds pins, welds and slides
meshes            then adds gears and racks
capstans          then adds the friction of ropes on pegs
guides            then adds the assumed constraints on rotation and lateral motion
contacts          then adds the pairs that can collide
collision_filter  which pairs pass through each other, for `contacts`
particles         then makes particles of the bodies that are such
tracks            the slopes and seams of surfaces, for `contacts` and `particles`
conveyors         the spans of belts that carry bodies, for `contacts`
compiled_model    runs these steps, and maps body poses back to parts
"""
