"""The Mechboard application."""
