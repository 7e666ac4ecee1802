"""Training, ranking, recognition and persistence of symbols.

`library` stores the symbols and selects a method. `default_method` takes match features from `appearance`
and scores them with `match_classifier`; `ports` and `explanation` are derived from the best alignment.
"""

from recognizer.library.library import METHOD_NAMES, Library
from recognizer.storage import symbols_from_data, symbols_to_data

__all__ = ["METHOD_NAMES", "Library", "symbols_from_data", "symbols_to_data"]
