"""The rows of each class of model element.

dispatch                       selects the builder for each element, and groups the rows by role
joints, springs, ropes, loads  the builders
gears                          the builders for meshes and racks
contacts, capstans             the builders for touching faces, and for a rope on a rough peg
rope_route                     the wheels that a rope wraps, as it meets and leaves them
"""
