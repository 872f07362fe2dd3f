"""A package's description, as Java reads it."""

import pytest

import wekacs
from wekacs.bridge.install.packages import properties
from wekacs.bridge.jvm import java_class

TEXT = (
    "! remark\r\nAuthor : Jos\\u00e9 Mu\xf1oz\r\nPackageURL=https\\://example.org/a.zip\r\n"
    "Depends=weka (>=3.8), \\\r\n   other\r\n# Version=2\\\r\nVersion 1.0\r\nPath=C\\:\\\\\r\nA=b"
)


def test_equal_to_javas():
    javas = java_class("java.util.Properties")()
    javas.load(java_class("java.io.StringReader")(TEXT))
    ours = properties(TEXT.encode("latin-1"), "it")
    assert ours == {str(key): str(value) for key, value in javas.items()}
    assert ours["Author"] == "José Muñoz"


def test_a_mark_is_no_part_of_the_first_key():
    assert properties("Version=1\n".encode("utf-8-sig"), "it") == {"Version": "1"}


def test_a_bad_escape_is_named():
    with pytest.warns(wekacs.WekacsWarning, match=r"it cannot be read.*\\user"):
        assert properties(b"Path=C:\\users\n", "it") == {}
