"""A deprecation that our code draws fails its test, here and in a process that the test starts."""

import pytest

from tests.support import python

OURS = [
    ("DeprecationWarning", "wekacs.data.formats.workbook"),
    ("PendingDeprecationWarning", "wekacs.data.formats.workbook"),
    ("FutureWarning", "sklearn.utils.deprecation"),
]


def drawing(category, module):
    return f"import warnings; warnings.warn_explicit('going', {category}, 'a.py', 1, {module!r})"


@pytest.mark.parametrize(("category", "module"), OURS)
def test_it_is_an_error(category, module):
    with pytest.raises(Warning, match="going"):
        exec(drawing(category, module))
    done = python(drawing(category, module))
    assert done.returncode == 1
    assert f"{category}: going" in done.stderr


def test_one_between_libraries_is_not():
    assert python(drawing("DeprecationWarning", "matplotlib.text")).returncode == 0
