import shutil

import pytest
from django.core.management import call_command

from experiments import examples
from experiments.services.examples import give_examples
from simulation.config_files import presets, to_toml
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.driver import Evolution
from simulation.storage.errors import StorageError
from simulation.storage.verification import Agreement
from simulation.study.verification import verify
from tests.support.bundles import opened
from tests.support.configs import tiny_config
from tests.support.processes import Installation

SHIPPED = presets(examples.FOLDER)


def test_the_examples_take_under_half_a_megabyte_on_average():
    sizes = [path.stat().st_size for path in examples.FOLDER.glob("*.zip")]
    assert len(sizes) == len(SHIPPED)
    assert sum(sizes) < 500_000 * len(sizes)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_example_is_what_its_config_gives_on_this_engine(name):
    """When this fails, run `predprey examples`. The first generation stands for the rest."""
    bundle = opened((examples.FOLDER / f"{name}.zip").read_bytes())
    run = bundle.run(1)
    assert (bundle.config, bundle.notes) == (SHIPPED[name].config, SHIPPED[name].summary)
    assert (run.record.state, run.record.engine_version) == ("finished", ENGINE_VERSION)
    assert Evolution(bundle.plans[1].config).advance(seconds=0).tobytes() == run.history[:1].tobytes()


def test_the_command_evolves_bundles_that_verify(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "FOLDER", tmp_path)
    (tmp_path / "tiny.toml").write_text(f"# A note.\n\n{to_toml(tiny_config({'world.cycles': 60}))}")
    call_command("examples", "--threads", "1")
    bundle = opened((tmp_path / "tiny.zip").read_bytes())
    assert [finding.agreement for finding in verify(bundle, [1], threads=1)] == [Agreement.MATCHES]


def test_the_first_home_page_of_a_new_installation_lists_them(tmp_path):
    with Installation(tmp_path) as installation:
        home = installation.serve("--threads", 0, examples=True).get("/")
    assert all(example.config.name in home for example in SHIPPED.values())


def test_a_new_owner_gets_them_once_even_after_deleting_them(transactional_db, owner):
    give_examples(owner)
    assert [one.name for one in owner.experiments.all()] == [one.config.name for one in SHIPPED.values()]
    owner.experiments.all().delete()
    give_examples(owner)
    assert not owner.experiments.exists()


def test_a_start_that_fails_gives_none_and_the_next_gives_them(
    transactional_db, owner, tmp_path, monkeypatch
):
    shutil.copy(examples.FOLDER / "1-trio.zip", tmp_path)
    monkeypatch.setattr(examples, "FOLDER", tmp_path)
    (tmp_path / "0-broken.zip").touch()
    with pytest.raises(StorageError):
        give_examples(owner)
    (tmp_path / "0-broken.zip").unlink()
    give_examples(owner)
    assert owner.experiments.count() == 1
