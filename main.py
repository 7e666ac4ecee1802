"""Runs the `mechboard` command from a checkout."""

from sketch.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
