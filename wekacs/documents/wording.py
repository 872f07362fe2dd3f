"""Numbers as documents write them. All of it is ASCII, to suit any terminal."""


def number(value: float) -> str:
    size = abs(value)
    if size >= 1e9 or 0 < size < 0.0005:
        return f"{value:.1e}"
    return f"{value:,.{1 if size >= 100 else 4 if 0 < size < 0.01 else 3}f}"


def percent(share: float) -> str:
    return f"{share:z,.1%}"


def ratio(value: float) -> str:
    return f"{value:.12g}"


def p_value(p: float) -> str:
    if p < 0.001:
        return "< 0.001"
    # A bare 0.050 would not show which side of the usual level it is on.
    return f"{p:.5f}" if round(p, 3) == 0.05 else f"{p:.3f}"


def p_clause(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def amount(value: float) -> str:
    """A metric or a size: whole where it is large, else to three digits."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def share(part: float, whole: float = 1) -> str:
    """A percentage that rounds to neither 0% nor 100% unless it is that."""
    value = part / whole if whole else 0.0
    if 0 < value < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= value < 1 - 1e-9 else f"{value:.0%}"
