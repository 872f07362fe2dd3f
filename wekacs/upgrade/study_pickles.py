"""A Study that an earlier release pickled."""

from typing import Any

from wekacs.comparison import Study


class PickledStudy(Study):
    """It becomes today's, read again from its folder."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        Study.__init__(self, state["folder"])
        self.__class__ = Study  # type: ignore[assignment]
