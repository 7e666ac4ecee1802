"""The building blocks of screens: controls, and gestures that track a contact."""
