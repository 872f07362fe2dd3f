"""What every command does beyond Typer's own."""

from collections import Counter
from typing import Any

import typer.core

from wekacs.base.errors import SetupWarning, warn


class Command(typer.core.TyperCommand):
    """Says so where a repeated option would lose its first value without a word."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, order = self.make_parser(ctx).parse_args(args=list(args))
        for option, times in Counter(order).items():
            if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                warn(
                    SetupWarning,
                    f"{option.opts[0]} is given {times} times, and takes one value. Only the last, "
                    f"{values[option.name]}, is used.",
                )
        return super().parse_args(ctx, args)


class ListsMethods(Command):
    """A command whose help ends with the techniques and steps, which are imported only for that."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from wekacs.learners.filter_steps import SHORT_STEPS
        from wekacs.techniques.spelling import technique_names

        formatter.write_paragraph()
        formatter.write_text(
            f"Techniques: {', '.join(technique_names())}. Options look like rus+balanced and "
            "metacost+bags=20."
        )
        formatter.write_text(f"Steps: {', '.join(SHORT_STEPS)}, or a Weka filter.")
        formatter.write_text("A module:Class is imported, which runs its code.")
