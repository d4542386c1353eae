"""Where the notebooks, policies and demo sites are, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

DATASETS = _ROOT / "datasets"
NOTEBOOKS = _ROOT / "notebooks"
POLICIES = _ROOT / "policies"
