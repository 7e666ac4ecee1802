"""Result quantities at one instant.

measurement      forces, motions and energies
row_forces       the forces of rows as forces on bodies
contact_patches  the resultant of each contact region
redundancy       distribution of statically indeterminate forces
bar_loads        axial force, shear and moment at any section of a bar
diagrams         the same along each bar, with its deflection
"""
