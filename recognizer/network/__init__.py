"""Calhoun, Stahovich, Kurtoglu and Kara 2002: symbols as semantic networks of lines and arcs.

attributes   the attribute kinds, and their error functions
semantic     the semantic network of one drawing
tables       precomputed errors between a definition and a network
definition   the attributes on which a symbol's examples agree
search       assignment of drawn primitives to a definition's primitives
training     alignment of examples, and construction of definitions
formatting   definitions and violations as user-facing text
method       the `RecognitionMethod` implementation
"""

from recognizer.network.method import NetworkMethod
from recognizer.network.search import EXHAUSTIVE, Search

__all__ = ["EXHAUSTIVE", "NetworkMethod", "Search"]
