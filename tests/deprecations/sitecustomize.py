"""Make an error of each deprecation that our code draws, before a library's next release does.

conftest.py gives these filters to pytest, and puts this folder on PYTHONPATH, so that every Python
that a test starts runs this file. PYTHONWARNINGS will not do: it cannot name a whole package.
"""

import warnings

# What one library draws from another is not ours to mend, and must not fail a user's run.
_OURS = r"(wekacs|tests|scripts|__main__)\b"
FAILING = {
    DeprecationWarning: _OURS,
    PendingDeprecationWarning: _OURS,
    # From anywhere, since scikit-learn reports these at its own lines.
    FutureWarning: "",
}

for category, module in FAILING.items():
    warnings.filterwarnings("error", category=category, module=module)
