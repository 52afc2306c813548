import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.config.model import Config, parse_config
from simulation.config_files import load_config, parse_toml, presets, to_toml
from simulation.core.settings import ConfigError
from simulation.methods.base import MethodSettings
from simulation.worlds.base import WorldSettings


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides):
        path = tmp_path / "config.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(path, overrides)

    return load


@pytest.mark.parametrize(
    ("text", "key", "message"),
    [
        ("generatons = 5", "generatons", "Did you mean generations?"),
        ("predators = 5", "predators", "Did you mean world.predators?"),
        ("[world]\nseed = 5", "world.seed", "Did you mean seed, above the first [table]?"),
        ("[world]\npopulation = 5", "world.population", "Did you mean method.population?"),
        ("[method]\nprey = 2", "method.prey", "Did you mean world.prey?"),
        ("[wrold]\nprey = 2", "wrold", "Did you mean world?"),
        ("[method]\nsigma = 1", "method.sigma", "not a setting of multiple_pools. The settings here are"),
        ("[world]\npredators = 'many'", "world.predators", "a whole number from 0 to 12, not 'many'"),
        ("[world]\npredators = true", "world.predators", "a whole number from 0 to 12, not true"),
        ("[world]\npredators = 2.5", "world.predators", "a whole number from 0 to 12, not 2.5"),
        ("[world]\npredators = 13", "world.predators", "a whole number from 0 to 12, not 13"),
        ("[world]\nnoise_mm = nan", "world.noise_mm", "a number from 0 to 50, not nan"),
        ("[world]\nlearning = 'maybe'", "world.learning", "true or false, not 'maybe'"),
        ("[world]\nprey_weights = [1, 2]", "world.prey_weights", "a list of 17 numbers from -10 to 10"),
        ("[world]\nkind = 'kepera'", "world.kind", "one of hexapod, khepera, not 'kepera'"),
        ("world = 'hexapod'", "world", "set world.kind"),
        ("[world]\npredators = 12\narena_mm = 200", "world.arena_mm", "at least 433 to fit 12 predators"),
        ("[world]\nspeed_mm_s = 900", "world.speed_mm_s", "at most 220.8"),
        ("[world]\nkind = 'hexapod'\nsight = 400", "world.sight", "at most half of world.field (250)"),
        ("[world]\nkind = 'hexapod'\ngaits = [[1, 2, 3]]", "world.gaits", "31 rows of [turn, stride]"),
        ("episodes = 1000\n[method]\npopulation = 100000", "episodes", "at most 500 with 100,000 teams"),
        ("generations = 1000000\n[world]\npredators = 12", "generations", "must fit in 500 MB"),
        ("episode_budget = 10", "episode_budget", "from 1,000 (one generation)"),
        ("episode_budget = 5000\n[sweep]\ngenerations = [1, 2]", "generations", "has no effect"),
        ("episode_budget = 5000\n[conditions.long]\ngenerations = 9", "generations", "has no effect"),
        ("[method]\nelitism = 100", "method.elitism", "less than method.population (100)"),
        ("[world]\npredators = 0\n[method]\nkind = 'pal'", "world.predators", "at least 1 for pal"),
        ('name = "a\\u0000b"', "name", "one line of 1 to 200 characters"),
        ("[sweep]\n'world.prey' = 2", "sweep", "with lists of values"),
        ("[sweep]\n'world.prey' = [1, 9]", "world.prey", "not 9. (In the condition prey = 9.)"),
        ("[sweep]\n'world.prey' = [1, 1.0]", "sweep", "lists a value twice"),
        ("[sweep]\n'world.prey' = []", "sweep", "at least one value"),
        ("[conditions.a]\n[conditions.'a ']", "conditions", "differ only in the spaces"),
        ("[sweep]\nreplications = [1, 2]", "sweep", "cannot vary replications"),
        (f"replications = 1000\n[sweep]\nseed = {list(range(11))}", "replications", "11,000 runs"),
        ("[world]\nlearning = True", "", "The line reads 'learning = True'"),
        ("a = " + "[" * 5000, "", "too deeply"),
        ("#" * 1_000_001, "", "at most 1,000,000 characters"),
        ("seed = 1".encode("utf-16"), "", "Save it again with the encoding UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_message_that_names_the_setting_and_what_is_allowed(load, text, key, message):
    with pytest.raises(ConfigError) as refusal:
        load(text)
    assert refusal.value.key == key
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_file_from_notepad_with_loose_spelling_equals_a_clean_one(load):
    loose = '\ufeffname = "Jäger "\r\n[world]\r\nkind = "Khepera"\r\nprey = "2"\r\n[method]\r\nkind = "Single pool"'
    assert load(loose) == load('name = "Jäger"\n[world]\nprey = 2\n[method]\nkind = "single_pool"\n')


def test_overrides_need_no_quotes(load):
    config = load(
        "", "name=1e3", "world.learning=True", "method.kind = pal", "sweep.method.selection=[roulette]"
    )
    assert (config.name, config.world.learning, config.method.kind) == ("1e3", True, "pal")
    assert config.sweep == {"method.selection": ["roulette"]}


def test_a_thousands_comma_in_an_override_makes_no_further_value(load):
    with pytest.raises(ConfigError, match="1,000"):
        load("", "sweep.seed=[500, 1,000]")


def test_an_override_replaces_an_axis_that_the_file_wrote_without_quotes(load):
    config = load("[sweep]\nworld.prey = [1, 2]\nworld.predators = [2]", "sweep.world.prey=[3, 4]")
    assert list(config.sweep.items()) == [("world.prey", [3, 4]), ("world.predators", [2])]


def test_an_override_reaches_into_a_condition(load):
    text = '[conditions.v1]\n[conditions."v1.5"]\nworld.prey = 2\nworld.predators = 4'
    config = load(text, "conditions.v1.5.world.prey=3", "conditions.v1.seed=7", "conditions.new.episodes=2")
    assert config.conditions == {
        "v1": {"seed": 7},
        "v1.5": {"world.prey": 3, "world.predators": 4},
        "new": {"episodes": 2},
    }
    with pytest.raises(ConfigError, match="named tables of settings"):
        load(text, "conditions.v1=3")


def test_a_length_that_the_budget_would_overrule_is_refused(load):
    with pytest.raises(ConfigError, match="generations has no effect"):
        load("episode_budget = 5000", "generations=2")
    assert load("episode_budget = 5000", "generations=2", "episode_budget=0").planned_generations == 2


def test_changing_a_kind_keeps_the_settings_that_both_kinds_have():
    method = load_config("blumenthal-parker", ["method.elitism=2", "method.kind=team_genome"]).method
    assert (method.kind, method.population, method.elitism) == ("team_genome", 64, 2)


def test_each_world_brings_its_papers_defaults_for_the_method():
    method = parse_config({"world": {"kind": "hexapod"}}).method
    assert (method.population, method.selection) == (64, "roulette")


def test_a_missing_file_lists_the_presets():
    with pytest.raises(ConfigError, match=r"neither a file nor a preset .*quickstart"):
        load_config("quikstart")


@pytest.mark.parametrize("name", presets())
def test_a_preset_has_a_summary_and_survives_toml(name):
    assert presets()[name].summary.endswith(".")
    assert parse_config(parse_toml(to_toml(load_config(name)))) == presets()[name].config


KEYS = [*Config.model_fields] + [
    f"{section}.{name}"
    for section, base in (("world", WorldSettings), ("method", MethodSettings))
    for kind in base.kinds().values()
    for name in kind.model_fields
]
VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["hexapod", "pal"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, min_size=1, max_size=2))
def test_any_change_gives_a_config_that_round_trips_or_a_config_error(changes):
    try:
        config = parse_config({}).changed(changes)
    except ConfigError as error:
        assert str(error).endswith((".", "?", ")"))
    else:
        assert parse_config(config.table()).world == config.world
