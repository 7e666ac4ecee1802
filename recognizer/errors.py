"""The exception that separates invalid input from a defect of the program."""


class InputError(ValueError):
    """Invalid input. The message names the cause, and is shown to the user as it is.

    Any other `ValueError` is a defect, and is logged.
    """
