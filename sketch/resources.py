"""The location of the bundled symbols, example lessons and fonts."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent
# A wheel installs the assets inside this package; a checkout has them beside it.
ASSET_DIRECTORY = (
    _PACKAGE_DIRECTORY / "assets"
    if (_PACKAGE_DIRECTORY / "assets").is_dir()
    else _PACKAGE_DIRECTORY.parent / "assets"
)
