"""Statics: `equilibrium` search, degrees of freedom and modes of `vibration`, and `diagnostics`."""
