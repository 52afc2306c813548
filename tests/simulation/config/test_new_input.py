import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.config.effects import settings_of
from simulation.config.model import parse_config
from simulation.config.new_input import accept
from simulation.config.sweep import conditions, expand
from simulation.config_files import load_config, new_config, parse_toml, presets, to_toml
from simulation.core.settings import ConfigError

ROOT = Path(__file__).parents[3]
SHIPPED = [
    *presets(),
    *sorted(ROOT.glob("docs/papers/*.toml")),
    *sorted(ROOT.glob("experiments/examples/*.toml")),
]


def mistakes(text="", **changes):
    with pytest.raises(ConfigError) as refusal:
        accept(parse_toml(text), {key.replace("__", "."): value for key, value in changes.items()})
    return [str(problem) for problem in refusal.value.problems]


@pytest.mark.parametrize("source", SHIPPED, ids=lambda source: Path(source).stem)
def test_every_shipped_config_is_accepted_and_so_is_the_file_that_it_writes(source):
    config = load_config(source)
    assert accept(parse_toml(to_toml(config))) == config


def test_one_value_for_a_swept_setting_takes_its_axis_out_of_the_sweep():
    six = conditions(load_config("nitschke-study", ["world.predators=6"]))
    assert [condition.config.world.predators for condition in six] == [6] * 8
    whole_teams = conditions(new_config("nitschke-study", {"method": {"kind": "team_genome"}}))
    assert [condition.config.method.kind for condition in whole_teams] == ["team_genome"] * 20


def test_set_and_python_make_the_same_of_the_same_change():
    typed = load_config("quickstart", ["world.kind=hexapod"])
    assert typed == new_config("quickstart", {"world": {"kind": "hexapod"}})
    assert typed.method.selection == "roulette"


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        (
            "episode_budget = 9000",
            {"generations": 100},
            "generations has no effect unless episode_budget is 0.",
        ),
        ("", {"world__learning_rate": 0.5}, "world.learning_rate has no effect unless world.learning is on."),
        (
            "[world]\nlearning_rate = 0.5",
            {},
            "world.learning_rate has no effect unless world.learning is on.",
        ),
        ("[sweep]\nworld.learning_rate = [0.1, 1]", {}, "unless world.learning is on. Varying it would only"),
        ("[sweep]\nmethod.tournament_size = [2, 4]", {}, "unless method.selection is tournament."),
        ("[conditions.a]\nworld.still_speed = 0.5", {}, "unless world.hold_rule is zero_speed."),
        (
            "[conditions.a]\nworld.prey = 2\n[conditions.b]\nworld.prey = 3",
            {"world__prey": 4},
            "every condition sets its own. Change theirs, as in conditions.a.world.prey.",
        ),
        ("", {"world__prey": 2, "sweep__world__prey": [1, 3]}, "both swept and given one value"),
        (
            "[method]\nkind = 'pal'\n[sweep]\nmethod.kind = ['single_pool']",
            {"method__sample_size": 2},
            "no condition is of a kind that has it",
        ),
        (
            "[conditions.a]\nworld.prey = 1\n[conditions.b]",
            {},
            "a and b differ in nothing that has an effect",
        ),
        (
            "[conditions.a]\n[conditions.b]\nworld.learning_rate = 2\n"
            "[conditions.c]\nworld.learning_rate = 2\nworld.learning = true",
            {},
            "a and b differ in nothing",
        ),
        ("", {"world__prey_weights": [0] * 16 + [11]}, "from -10 to 10, but entry 17 has 11."),
        ("", {"world__cycles": 19}, "so no episode could score."),
        ("[sweep]\nworld.cycles = [19, 20]", {}, "could score. (In the condition cycles = 19.)"),
        ("first_replication = 10_000_000\nreplications = 2", {}, "at most 9,999,999 with 2 replications"),
    ],
)
def test_what_would_be_ignored_or_could_not_count_is_refused_with_the_reason(text, changes, message):
    (only,) = mistakes(text, **changes)
    assert message in only


@pytest.mark.parametrize(
    ("text", "changes", "count"),
    [
        ("[sweep]\nworld.learning = [false, true]\nworld.learning_rate = [0.1, 1]", {}, 4),
        ("[sweep]\nworld.learning = [false, true]", {"world.learning_rate": 0.5}, 2),
        ("[world]\nlearning = false\nlearning_rate = 0.5", {}, 1),
        ("[world]\nlearning = true\nlearning_rate = 0.5", {"world.learning": False}, 1),
        ("generations = 5", {"episode_budget": 9000}, 1),
        ("[conditions.a]\nworld.prey = 2\n[conditions.b]", {"world.prey": 3}, 2),
        ("[world]\ncycles = 5\n[sweep]\nworld.cycles = [20, 30]", {}, 2),
    ],
)
def test_a_value_that_counts_somewhere_or_is_knowingly_switched_off_is_accepted(text, changes, count):
    assert len(conditions(accept(parse_toml(text), changes))) == count


def test_numpy_values_become_plain_ones():
    config = accept(
        {}, {"sweep": {"world.prey": list(np.arange(1, 3)), "world.noise_mm": np.linspace(0, 1, 2)}}
    )
    assert parse_toml(to_toml(config))["sweep"] == {"world.prey": [1, 2], "world.noise_mm": [0.0, 1.0]}


def test_a_stored_config_is_spared_the_checks_for_new_ones():
    table = {"world": {"cycles": 5}, "sweep": {"world.learning_rate": [0.1, 1]}}
    assert len(expand(parse_config(table))) == 2
    assert accept(table, is_stored=lambda config: True) == parse_config(table)
    with pytest.raises(ConfigError):
        accept(table, is_stored=lambda config: False)


def test_an_output_folders_own_file_counts_as_stored_until_its_study_is_changed(tmp_path):
    stored = parse_config({"world": {"cycles": 5}})
    (tmp_path / "config.toml").write_text(to_toml(stored))
    (tmp_path / "study.json").write_text(json.dumps({"config": stored.table()}))
    assert load_config(tmp_path / "config.toml", ["generations=200"]).world == stored.world
    with pytest.raises(ConfigError, match="no episode could score"):
        load_config(tmp_path / "config.toml", ["world.prey=2"])


def test_every_run_of_the_latest_replications_can_be_read_back():
    runs = expand(accept({"first_replication": 1_000_000, "replications": 2}))
    assert [parse_config(run.config.table()).first_replication for run in runs] == [1_000_000, 1_000_001]


def test_every_mistake_is_listed_at_once():
    text = """
    generations = 0
    sede = 2
    [world]
    prey = 9
    noise_mm = "a lot"
    speed_mm_s = 900
    [method]
    elitism = 100
    [sweep]
    episodes = [0, 5, 5000]
    world.still_speed = [0.1, 0.2]
    """
    found = [message.split()[0] for message in mistakes(text)]
    assert found == [
        *("world.prey", "world.noise_mm", "world.speed_mm_s", "method.elitism"),
        *("generations", "sede", "episodes", "episodes", "world.still_speed"),
    ]


def test_a_default_that_stands_in_for_a_mistake_is_not_blamed():
    (only,) = mistakes("[method]\npopulation = 'many'\nelitism = 200")
    assert only.startswith("method.population must be")


def test_several_mistakes_survive_the_way_out_of_another_process():
    with pytest.raises(ConfigError) as refusal:
        accept({"seed": -1, "episodes": 0})
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert [problem.key for problem in copy.problems] == ["seed", "episodes"]


@pytest.mark.parametrize(
    "table",
    [
        {"sweep": {f"key{n}": [1, 2] for n in range(50_000)}},
        {"sweep": {f"key{n}": [1] for n in range(50_000)}},
        {"sweep": {f"key{n}": [1, 2] for n in range(200)}},
        {"sweep": {"seed": list(range(-1000, 0))}},
        {"conditions": {"a": {f"key{n}": 1 for n in range(50_000)}}},
        {"conditions": {f"c{n}": {} for n in range(50_000)}},
        {"world": {f"key{n}": 1 for n in range(50_000)}},
        {"seed": 16**5000},
        {"sweep": {"seed": [16**5000]}},
        {"sweep": {"x" * 50_000: [1]}},
        {"name": 16**5000},
    ],
    ids=range(11),
)
def test_huge_input_gets_a_short_refusal(table):
    with pytest.raises(ConfigError) as refusal:
        accept(table)
    assert len(refusal.value.problems) <= 50
    assert max(len(line) for line in str(refusal.value).splitlines()) < 600


def plausible(setting):
    edges = [setting.default, setting.minimum, setting.maximum, *setting.choices, 1, 2, True]
    return st.sampled_from([edge for edge in edges if edge is not None])


KINDS = [("khepera", "islands"), ("hexapod", "pal"), ("khepera", "cma_es"), ("khepera", "single_pool")]
ODD = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3) | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@st.composite
def changes_to_a_study(draw):
    world, method = draw(st.sampled_from(KINDS))
    table = {"world": {"kind": world}, "method": {"kind": method}}
    known = settings_of(parse_config(table))
    changes = {}
    for key in draw(
        st.lists(st.sampled_from([*known, "world.kind", "world", "sweep", "conditions"]), max_size=4)
    ):
        value = plausible(known[key]) if key in known and draw(st.integers(0, 5)) else ODD
        place = draw(st.sampled_from(["", "", "sweep.", "conditions.a.", "conditions.b."]))
        changes[place + key] = draw(st.lists(value, max_size=2) if place == "sweep." else value)
    return table, changes


@settings(max_examples=300, derandomize=True, deadline=None)
@given(changes_to_a_study())
def test_any_study_is_refused_or_gives_runs_that_can_be_read_back(case):
    try:
        config = accept(*case)
    except ConfigError as error:
        assert all(str(problem).endswith((".", "?", ")")) for problem in error.problems)
    else:
        assert accept(parse_toml(to_toml(config))) == config
        last = expand(config)[-1].config
        assert parse_config(last.table()) == last
