import json
import os
import re
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
from django.core.management import CommandError, call_command, load_command_class

import simulation
from simulation.config_files import to_toml
from simulation.evolution.driver import Evolution
from simulation.storage.errors import StorageError
from simulation.study import run_study
from tests.support.factories import evolved, tiny_config
from tests.support.processes import MANAGE
from tests.support.waiting import wait_for

HEXAPODS = {"world.kind": "hexapod", "method.kind": "team_genome"}


@pytest.fixture
def config_file(tmp_path):
    def write(changes=None, **settings):
        path = tmp_path / "mine.toml"
        path.write_text(to_toml(tiny_config(HEXAPODS | (changes or {}), **settings)))
        return str(path)

    return write


def without_timings(status):
    return status | {"runs": [run | {"seconds": None} for run in status["runs"]]}


@pytest.mark.django_db
def test_evolve_and_status_print_the_same_json(owner, config_file, capsys):
    sweep = {"world.predators": [2, 3]}
    call_command("evolve", config_file(sweep=sweep), "--json", "--threads=1")
    here = json.loads(capsys.readouterr().out)
    call_command("status", evolved(owner, HEXAPODS, sweep=sweep).pk, "--json")
    assert without_timings(here) == without_timings(json.loads(capsys.readouterr().out))
    assert (here["state"], [run["generation"] for run in here["runs"]]) == ("finished", [3, 3])


@pytest.mark.parametrize("name", ["evolve", "serve", "worker"])
def test_help_lists_only_a_commands_own_options(name):
    shown = load_command_class("experiments", name).create_parser("predprey", name).format_help()
    assert "--threads" in shown
    assert not re.search("--settings|--pythonpath|--version", shown)


def test_the_summary_prints_names_as_text(config_file, capsys):
    conditions = {"[red]a[/red]": {}, "[/b] :smile:": {"world.predators": 2}}
    call_command("evolve", config_file(name="[bold]x", conditions=conditions, replications=3), "--threads=1")
    printed = capsys.readouterr().out
    assert [name for name in ("[bold]x", *conditions) if name not in printed] == []
    assert "3 paired replications" in " ".join(printed.split())


def test_the_summary_of_one_run_gives_shares_as_the_pages_do(config_file, capsys):
    call_command("evolve", config_file(generations=1), "--threads=1")
    printed = " ".join(capsys.readouterr().out.split())
    assert re.search(r"Capture rate [\d.]+% \(random team [\d.]+%", printed)
    assert re.search(r"Captures from new starts [\d.]+% ", printed)
    assert "1 generation, 8 episodes" in printed


def test_a_single_run_leaves_its_results_and_figures_and_none_that_are_out_of_date(
    config_file, tmp_path, capsys
):
    out = tmp_path / "out"
    call_command("evolve", config_file(), "--set=generations=4", f"--out={out}")
    (run,) = json.loads((out / "results.json").read_text())["runs"]
    assert run["digest"] in capsys.readouterr().out
    assert len((out / "figures/history.csv").read_text().splitlines()) == 1 + 4
    assert {path.suffix for path in out.glob("figures/*")} == {".svg", ".pdf", ".png", ".csv"}

    call_command("evolve", config_file(), "--set=generations=5", f"--out={out}", "--figures=svg")
    assert {path.suffix for path in out.glob("figures/*")} == {".svg", ".csv"}


def test_a_sweep_leaves_its_tables_and_the_figures_asked_for(config_file, tmp_path):
    out = tmp_path / "out"
    config = config_file(sweep={"world.predators": [2, 3]})
    call_command("evolve", config, f"--out={out}", "--threads=1", "--figures=svg")
    assert len((out / "tables/summary-score.csv").read_text().splitlines()) == 1 + 2
    assert {path.suffix for path in out.glob("figures/final-score.*")} == {".svg", ".csv"}


def test_a_failed_run_is_reported_with_its_reason(config_file, capsys, monkeypatch):
    def fail(evolution, *limits):
        raise FloatingPointError("A team scored nan.")

    monkeypatch.setattr(Evolution, "advance", fail)
    with pytest.raises(CommandError, match=r"1 of 1 runs failed.*A team scored nan"):
        call_command("evolve", config_file(), "--json")
    assert json.loads(capsys.readouterr().out)["state"] == "failed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no-such.toml"], "neither a file nor a preset"),
        (["quickstart", "--set=world.predatorz=3"], "Did you mean world.predators"),
        (["quickstart", "--set=controller.arena=round"], "Did you mean world.arena"),
        (["quickstart", "--set=world.predators=4\nseed=3"], "world.predators must be a whole number"),
        (["encircle", "--set=curriculum={}"], "would change nothing. curriculum.stages=0"),
        (["quickstart", "--threads=0"], "must be a whole number from 1"),
        (["quickstart", f"--out={__file__}"], "is a file"),
        (["quickstart", f"--out={__file__}/inside"], "cannot be written"),
    ],
)
def test_bad_input_gets_one_message(arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("evolve", *arguments)


@pytest.mark.skipif(os.name != "posix", reason="it sends signals to a process group")
def test_a_sweep_ends_with_the_same_digests_after_ctrl_c_and_kill_9(config_file, tmp_path):
    """Its runs are too long to finish, until the last command asks for a few generations more than they have."""
    out = tmp_path / "out"
    command = [*MANAGE, "evolve", config_file(replications=2, generations=100_000), "--json", "--threads=2"]
    command += [f"--out={out}", "--figures"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}

    def saved():
        with suppress(StorageError):  # at first there is no folder
            return len(simulation.load(out).history())

    with subprocess.Popen(command, **pipes) as killed:
        wait_for(saved)
        children = psutil.Process(killed.pid).children()
        killed.kill()
        killed.communicate(timeout=30)  # which ends only once the children have let go of the pipes
    assert len(children) >= 2

    before = saved()
    with subprocess.Popen(command, **pipes) as interrupted:
        wait_for(lambda: saved() != before)
        os.killpg(interrupted.pid, signal.SIGINT)
        printed, complaint = interrupted.communicate(timeout=30)
    assert (interrupted.returncode, complaint) == (
        130,
        "Interrupted. The same command resumes.\n",
    )

    generations = max(run["generation"] for run in json.loads(printed)["runs"]) + 5
    config = tiny_config(HEXAPODS, replications=2, generations=generations)
    resumed, undisturbed = run_study(config, threads=1, folder=out), run_study(config, threads=1)
    assert [run.result.digest for run in resumed] == [run.result.digest for run in undisturbed]
    assert resumed[0].history["generation"].tolist() == list(range(generations))
