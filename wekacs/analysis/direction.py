"""Whether more of a measure is better, so that no ranking comes out upside down in silence."""

import numpy as np
import pandas as pd

from wekacs.base.errors import UsageError
from wekacs.measures.names import known_direction


def lower_is_better(folds: pd.DataFrame, measure: str, higher_is_better: bool | None) -> bool:
    """As the caller says; else as a study's folds say of the user's own measure; else by name."""
    if not isinstance(higher_is_better, bool | np.bool_ | None):
        raise UsageError(f"higher_is_better must be True or False, not {higher_is_better!r}.")
    if higher_is_better is None:
        by_name = known_direction(measure)
        higher_is_better = folds.attrs.get("higher_is_better", {}).get(measure, by_name)
    if higher_is_better is None:
        raise UsageError(
            f"wekacs does not know the measure {measure!r}. Say which way it goes with "
            "higher_is_better=True or False."
        )
    return not higher_is_better
