"""The screens that open over the whiteboard."""
