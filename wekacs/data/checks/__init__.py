"""Checks of what the columns mean, one kind a file. They change nothing that is learned from."""

from wekacs.base.errors import ColumnWarning, warn
from wekacs.data.checks import identifiers, leaks, names, quantity, variants, wrong_class
from wekacs.data.checks.columns import View
from wekacs.data.checks.finding import Finding, headline
from wekacs.data.dataset import Dataset

__all__ = ["Finding", "check_columns", "findings_of", "headline"]


def findings_of(data: Dataset, *, as_number: bool = False) -> list[Finding]:
    """The gravest first. No column is in two of them, so their remedies can be pasted together."""
    view = View(data)
    # What leaks depends on the class, so a doubt about that comes instead.
    if not as_number:
        found = [wrong_class.check(view) or quantity.check(data) or leaks.check(view)]
    elif view.classes is not None and view.predicts_defects and not quantity.is_quantity(data):
        found = [wrong_class.check(view) or leaks.check(view)]
    else:
        # Beside any other number, only a record of defects is likelier to be the class.
        doubt = wrong_class.check(view)
        found = [doubt] if doubt and any(map(names.is_of_defects, doubt.columns)) else []
    for_class = [name for each in found if each for name in each.columns]
    found.append(identifiers.check(view, for_class))
    taken = [name for each in found if each for name in each.columns]
    return [*filter(None, found), *variants.check(view, taken)]


def check_columns(data: Dataset, *, again: bool = True, as_number: bool = False) -> list[Finding]:
    """Warn of each finding. Without `again`, not of those that this data has drawn before."""
    found = findings_of(data, as_number=as_number)
    for finding in found:
        if again or finding.claim not in data._warned_of:
            warn(ColumnWarning, str(finding))
        data._warned_of.add(finding.claim)
    return found
