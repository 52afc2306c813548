import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import simulation
from simulation.behaviour.roles import ROLE_RULES
from simulation.behaviour.strategies import STRATEGY_RULES
from tests.support.configs import tiny_config, undisturbed

ROOT = Path(__file__).parents[2]


def run_script(script, folder):
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{script}"
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_guides_examples_run_without_django(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    # Two runs on two threads go to other processes, which must get the example's own method too.
    elsewhere = (
        "own = simulation.configure(config, method={'kind': 'hill_climbing', 'population': 16}, replications=2)\n"
        "assert simulation.evolve(own, threads=2).runs()[0]['digest'] == climbed.runs()[0]['digest']\n"
    )
    run_script("\n".join([*examples, elsewhere, "assert 'django' not in sys.modules"]), tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        "curves.pdf",
        "episode.png",
        "heat-maps.svg",
        "pilot.zip",
    }


def test_the_manual_states_the_rules_that_the_page_shows():
    manual = (ROOT / "docs/measures.md").read_text("utf-8")
    for name, rule in ROLE_RULES.items():
        assert f"| {name.label} | {rule} |" in manual
    for name, rule in STRATEGY_RULES.items():
        assert f"| {name.label} | {rule} |" in manual


def test_importing_and_configuring_load_no_heavy_library(tmp_path):
    script = "import simulation; simulation.configure('quickstart'); print(*sys.modules)"
    assert not {"numba", "scipy", "matplotlib"} & set(run_script(script, tmp_path).split())


def test_every_public_name_resolves():
    assert [getattr(simulation, name).__name__ for name in dir(simulation)] == simulation.__all__


def test_configure_changes_only_what_it_is_given():
    config = simulation.configure("nitschke", seed=7, world={"prey": 2})
    assert config == simulation.configure("nitschke").changed({"seed": 7, "world.prey": 2})
    assert simulation.configure(world={"kind": "Hexapod"}).method.population == 64


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"generatons": 5}, "generations"),
        ({"world": {"predators": 99}}, "world.predators"),
        ({"predators": 2}, "world.predators"),
        ({"method": "pal"}, "method.kind"),
        ({"sweep": {"world.prey": [1, 9]}}, "world.prey"),
    ],
)
def test_a_bad_setting_is_named(settings, named):
    with pytest.raises(simulation.ConfigError, match=named):
        simulation.configure(**settings)


def test_results_are_those_of_the_driver():
    history, result = undisturbed(tiny_config())
    results = simulation.evolve(tiny_config(), threads=1, progress=False)
    assert [(run["digest"], run["score"]) for run in results.runs()] == [(result.digest, result.score)]
    assert [row["best"] for row in results.history()] == history["best"].tolist()
    assert results.team().scores.score == result.score
    assert results.team().behaviour.measures().items() <= result.measures.items()
    assert np.array_equal(results.team(generation=1).genomes, history["champion"][1])
    with pytest.raises(IndexError, match="generations 0 to 2"):
        results.team(generation=3)
    with pytest.raises(IndexError, match="no run 1"):
        results.team(1)


def test_a_studys_history_labels_each_row_with_its_condition():
    config = tiny_config({"world.kind": "hexapod"}, generations=2, sweep={"world.predators": [2, 3]})
    rows = simulation.evolve(config, threads=1, progress=False).history()
    labels = [(row["run"], row["world.predators"], row["generation"]) for row in rows]
    assert labels == [(0, 2, 0), (0, 2, 1), (1, 3, 0), (1, 3, 1)]


def test_a_study_compares_its_conditions_by_a_measure_of_behaviour():
    config = tiny_config({"world.kind": "hexapod"}, replications=3, sweep={"world.predators": [2, 3]})
    results = simulation.evolve(config, threads=1, progress=False)
    two, three = np.reshape(
        [run["role_idle"] for run in sorted(results.runs(), key=lambda run: run["world.predators"])], (2, 3)
    )
    [row] = results.report(measure="role_idle").table("comparisons").records()
    assert abs(row["difference"]) == pytest.approx(abs(two.mean() - three.mean()))
