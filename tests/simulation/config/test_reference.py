from pathlib import Path

from simulation.config import reference
from simulation.config.model import parse_config
from simulation.config.sweep import expand
from simulation.config_files import parse_toml

DOCS = Path(__file__).parents[3] / "docs"


def test_the_settings_page_is_what_the_config_model_says():
    assert (DOCS / "settings.md").read_text(encoding="utf-8") == reference.page()


def test_its_example_is_a_study_of_60_runs():
    example = reference.page().split("```")[1].removeprefix("toml")
    assert len(expand(parse_config(parse_toml(example)))) == 60


def test_every_config_in_the_docs_can_run():
    configs = [
        parse_config(parse_toml(path.read_text(encoding="utf-8"))) for path in DOCS.glob("papers/*.toml")
    ]
    assert configs
    assert all(expand(config) for config in configs)
