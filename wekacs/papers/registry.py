"""The papers by name."""

from wekacs.errors import unknown_name
from wekacs.papers.liu2006.report import Liu2006
from wekacs.papers.reproduction import Reproduction
from wekacs.papers.seliya2011.report import Seliya2011

PAPERS: dict[str, type[Reproduction]] = {paper.name: paper for paper in (Seliya2011, Liu2006)}


def paper_named(name: str) -> type[Reproduction]:
    if name.lower() not in PAPERS:
        raise unknown_name("paper", name, PAPERS)
    return PAPERS[name.lower()]
