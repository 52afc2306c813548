import io
import json

import pytest
from django.core.management import CommandError, call_command

from simulation.core.version import ENGINE_VERSION
from tests.support.bundles import exported, files_of, forged, with_arrays, with_json
from tests.support.factories import evolved
from tests.support.processes import Installation


@pytest.fixture
def verified(tmp_path):
    """The exit status and the output of `predprey verify`."""

    def run(bundle, *arguments):
        (tmp_path / "bundle.zip").write_bytes(bundle)
        output = io.StringIO()
        try:
            call_command("verify", tmp_path / "bundle.zip", "--threads", "1", *arguments, stdout=output)
        except CommandError as error:
            return error.returncode, f"{output.getvalue()}{error}"
        return 0, output.getvalue()

    return run


def flattering(history):
    history["best"] += 1
    return history


def test_an_honest_bundle_verifies_and_shows_its_digests(verified, study_bundle):
    digest = json.loads(files_of(study_bundle)["runs/2/run.json"])["digest"]
    status, output = verified(study_bundle, "--run", "2")
    assert status == 0
    assert output.startswith("Run 2 (predators = 3, replication 1) matches")
    assert digest in output
    assert "match in 1 of 2 runs" in output
    assert verified(study_bundle, "--run", "3") == (1, "--run must be from 1 to 2, not 3.")


@pytest.mark.parametrize(
    ("name", "change", "part"),
    [
        ("run.json", with_json(digest="0" * 64), "digest"),
        ("run.json", with_json(score=999.0), "score"),
        ("run.json", with_json(measures=lambda measures: measures | {"random_score": -5.0}), "measures"),
        ("history.npz", with_arrays({"history": flattering}), "history"),
        ("team.npz", with_arrays({"team": lambda team: team / 2}), "final team"),
        ("checkpoint.npz", with_arrays({"champions": lambda teams: teams / 2}), "checkpoint"),
        ("episodes/typical.json", with_json(x=lambda x: x[::-1]), "episodes"),
    ],
)
def test_a_false_claim_is_found_even_under_the_true_digest(verified, study_bundle, name, change, part):
    status, output = verified(forged(study_bundle, {f"runs/1/{name}": change}), "--run", "1")
    assert status == 1
    assert f"differs: in its {part}. It claims" in output


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (with_json(engine_version=0), f"engine version 0, and this is version {ENGINE_VERSION}"),
        (with_json(verifiable=False), "continued on another"),
    ],
)
def test_a_run_of_another_engine_is_neither_passed_nor_accused(verified, study_bundle, change, reason):
    status, output = verified(forged(study_bundle, {"runs/1/run.json": change}))
    assert status == 3
    assert reason in output
    assert "Run 2 (predators = 3, replication 1) matches" in output


def test_a_method_that_depends_on_the_machine_is_named_as_the_likely_cause(verified, owner):
    bundle = exported(evolved(owner, {"world.cycles": 60, "method.kind": "cma_es"}))
    status, output = verified(forged(bundle, {"runs/1/history.npz": with_arrays({"history": flattering})}))
    assert status == 3
    assert "cma_es repeats exactly only on the kind of machine" in output


def test_verifying_needs_no_data_folder_and_leaves_none(study_bundle, tmp_path):
    (tmp_path / "study.zip").write_bytes(study_bundle)
    done = Installation(tmp_path).command("verify", tmp_path / "study.zip", "--run", 1)
    assert "Verified" in done.stdout
    assert not (tmp_path / "data").exists()
