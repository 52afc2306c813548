"""A figure that keeps its fonts fit for print, whoever saves it."""

from typing import Any

from matplotlib.figure import Figure

from simulation.analysis.figures.fonts import embedded_fonts


class PaperFigure(Figure):
    """matplotlib picks how to embed fonts when a figure is saved, long after it was drawn in our style."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with embedded_fonts():
            super().savefig(*args, **options)
