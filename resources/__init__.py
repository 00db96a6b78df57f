"""Icons, interface translations and small learned tables."""

from pathlib import Path

FOLDER = Path(__file__).parent
