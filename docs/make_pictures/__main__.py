"""Generate the manual's pictures: `python -m docs.make_pictures [screenshots] [symbols] [animation]`."""

import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    for name in sys.argv[1:] or ["screenshots", "symbols", "animation"]:
        import_module(f"docs.make_pictures.{name}").generate_pictures(Path(__file__).parents[1] / "pictures")
