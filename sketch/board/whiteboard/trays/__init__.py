"""The panels that open above the toolbar."""
