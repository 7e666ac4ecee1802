"""Names of the non-default recognition methods, importable by the CLI without loading numpy."""

METHOD_NAMES = ("network", "network-ordered", "perceptual")
