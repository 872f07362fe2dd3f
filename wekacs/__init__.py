"""Cost-sensitive learning on Weka, driven from Python.

The names in `__all__` here and in `wekacs.analysis` are public. Every other module is internal.
"""

import lazy_loader as _lazy_loader

from wekacs.upgrade import moved_classes as _moved_classes

__version__ = "0.2.0"

# __init__.pyi lists the names. Each is loaded on first use, so that `import wekacs` and `--help`
# do not wait for scikit-learn.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
__all__.remove("analysis")

_moved_classes.let_pickles_find_moved_classes()
