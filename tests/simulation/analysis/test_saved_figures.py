import io
import pickle

import matplotlib
import pytest

import simulation
from simulation.analysis.report import Report
from tests.support.factories import tiny_config
from tests.support.outcomes import study


@pytest.fixture(scope="module")
def figures():
    team = simulation.evolve(tiny_config({"world.kind": "hexapod"}), progress=False).team()
    report = Report(study({"Хищник": [1, 2, 4], "new": [3, 5, 9]})).figure("final")
    return {
        "report": report,
        "unpickled": pickle.loads(pickle.dumps(report)),
        "episode": simulation.plot_episode(team.record(0)),
        "heat maps": simulation.plot_heat_maps(team.behaviour),
    }


@pytest.mark.parametrize("name", ["report", "unpickled", "episode", "heat maps"])
@pytest.mark.parametrize(
    ("file_format", "true_type", "type_3"),
    [
        ("pdf", b"/FontFile2", b"/Type3"),
        ("eps", b"/FontType 42", b"/FontType 3"),
        ("ps", b"/FontType 42", b"/FontType 3"),
    ],
)
def test_a_figure_that_a_user_saves_embeds_true_type(figures, name, file_format, true_type, type_3):
    file = io.BytesIO()
    figures[name].savefig(file, format=file_format)
    assert true_type in file.getvalue()
    assert type_3 not in file.getvalue()
    assert (matplotlib.rcParams["pdf.fonttype"], matplotlib.rcParams["ps.fonttype"]) == (3, 3)
