"""The example package, where it is installed."""

import json

from tests.support.plugins import EXAMPLE, python_with


def test_python_repeats_the_command_line_and_leaves_out_what_the_world_lacks(equipped, study):
    program = """
import json, simulation
from simulation.pettingzoo import parallel_env
results = simulation.evolve("study.toml", threads=1, progress=False)
team, refusals = results.team(1), []
for optional in (lambda: team.without(1), team.probe, lambda: parallel_env(kind="tag")):
    try:
        optional()
    except ValueError as error:
        refusals.append(str(error))
print(json.dumps([results.runs(), [row["treatment"] for row in team.ablate().records()], refusals]))
"""
    runs, treatments, refusals = json.loads(python_with(equipped.folder, program).stdout)
    stored = json.loads((study / "results.json").read_text())["runs"]
    assert [run["digest"] for run in runs] == [run["digest"] for run in stored]
    assert [run["generation"] for run in runs] == [6, 3]
    assert all(run["score"] > run["random_score"] and "scripted_score" not in run for run in runs)
    assert treatments == ["none", "replaced", "replaced"]
    assert len(refusals) == 3
    assert all("tag world" in refusal for refusal in refusals)


def test_a_method_from_a_script_is_saved_as_a_page_by_a_process_that_lacks_it(tmp_path):
    program = """
from typing import Literal
import simulation
from simulation.methods.single_pool import SinglePoolSettings
class Mine(SinglePoolSettings):
    kind: Literal["mine"] = "mine"
config = simulation.configure(name="My own", method=Mine(population=4), generations=1, world={"cycles": 60})
simulation.evolve(config, progress=False).save("mine.html")
"""
    python_with(tmp_path, program)
    assert "My own" in (tmp_path / "mine.html").read_text("utf-8")


def test_a_world_from_a_script_reaches_a_studys_processes(study, equipped, tmp_path):
    source = (EXAMPLE / "predprey_tag.py").read_text()
    program = f"""{source}
import simulation
results = simulation.evolve({str(equipped.folder / "study.toml")!r}, threads=2, progress=False)
print(results.runs()[1]["digest"])
"""
    digest = python_with(tmp_path, program).stdout.strip()
    assert digest == json.loads((study / "results.json").read_text())["runs"][1]["digest"]
