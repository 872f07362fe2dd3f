"""Every `python` and `sh` block of the README and the manual runs, a page at a time."""

import doctest
import re

import pytest

import wekacs
from tests.manual import assert_they_run, examples, pages

PAGES = pages()


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    assert_they_run(examples(page), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert anchor in slugs, (file, anchor)


def test_every_public_estimator_has_an_example():
    public = (getattr(wekacs, name) for name in wekacs.__all__)
    assert [each for each in public if hasattr(each, "fit") and ">>>" not in each.__doc__] == []


def test_docstring_examples_run():
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    for name in wekacs.__all__:
        each = getattr(wekacs, name)
        for example in finder.find(each, name, module=False, globs={name: each}):
            runner.run(example)
    assert runner.tries > 0
    assert runner.failures == 0
