"""Figures for phones hold what those for pages do, and none of it falls off the edge."""

from itertools import product

import pytest

from simulation.analysis.figures.rendering import NARROW_WIDTH_INCHES, paper_style
from simulation.analysis.report import Report
from tests.support.outcomes import outcome, study

AXES = {
    "world.prey": (1, 2),
    "world.predators": (2, 3, 4, 5, 6),
    "method.kind": ("single_pool", "multiple_pools"),
    "world.learning": (False, True),
}
SWEEP = [
    outcome(10 * place + replication**2, replication, dict(zip(AXES, levels, strict=True)))
    for place, levels in enumerate(product(*AXES.values()))
    for replication in (1, 2, 3)
]
LONG_NAMES = study({f"A condition with quite a long name, {n}": [n, 20 * n, 30] for n in (1, 2, 3)})


def points(figure):
    return sorted(y for plot in figure.axes for line in plot.lines for y in line.get_ydata())


@pytest.mark.parametrize("name", ["curves", "final", "comparisons"])
@pytest.mark.parametrize("runs", [SWEEP, LONG_NAMES], ids=["sweep", "long names"])
def test_a_narrow_figure_keeps_its_text_inside_and_its_plots_legible(runs, name):
    figure = Report(runs).figure(name, width=NARROW_WIDTH_INCHES)
    with paper_style():
        figure.draw_without_rendering()
        labels = [text.get_window_extent().x1 / figure.dpi for plot in figure.axes for text in plot.texts]
        drawn = figure.get_tightbbox()
    assert drawn.x0 >= 0 and max([drawn.x1, *labels]) <= NARROW_WIDTH_INCHES
    assert all(plot.bbox.width / figure.dpi > 1.1 for plot in figure.axes)


@pytest.mark.parametrize("name", ["curves", "final"])
def test_a_narrow_figure_has_every_point_of_the_wide_one(name):
    report = Report(SWEEP)
    assert points(report.figure(name, width=NARROW_WIDTH_INCHES)) == points(report.figure(name))
