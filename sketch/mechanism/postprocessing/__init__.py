"""Conversion of physics results to values that are displayed on the page.

frames       a complete frame, using `forces`, `labels`, `quantities` and `connector_quantities`
bending      diagrams along bars
modes        natural modes, and poses along their shapes
diagnostics  problems in the drawing itself
"""
