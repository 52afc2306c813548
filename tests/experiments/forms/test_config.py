import re

import pytest

from experiments.forms.config import ConfigForm
from experiments.forms.study import variable_settings
from simulation.config.model import Config, parse_config
from simulation.config.plugins import SECTIONS
from simulation.config_files import presets
from simulation.core.settings import describe
from simulation.worlds.hexapod.settings import assumed_gaits

PAIRS = [
    (world, method)
    for world in SECTIONS["world"].kinds()
    for method in SECTIONS["method"].kinds()
    if (world, method) != ("hexapod", "cma_es")
]
STUDIES = [
    {
        "episode_budget": 2_000_000,
        "sweep": {"world.noise_mm": [0.005, 1e-07, 2.0], "world.learning": [False, True]},
        "conditions": {
            "as it is": {},
            "=1+1, <b>": {"method.kind": "single_pool", "world.sensor_angles": [1.5, 2, 3, 4, 5, 6, 7, 8]},
        },
    },
    {
        "world": {"kind": "hexapod"},
        "sweep": {"world.gaits": [[list(gait) for gait in assumed_gaits(turn)] for turn in (12, 36)]},
    },
]


def typed(changes):
    data = ConfigForm.showing(parse_config({})).data.copy()
    for name, texts in changes.items():
        data.setlist(name, texts if isinstance(texts, list) else [texts])
    return ConfigForm(data)


def config_of(form):
    assert form.is_valid(), form.errors
    return form.config


@pytest.mark.parametrize(
    "config",
    [preset.config for preset in presets().values()]
    + [parse_config({"world": {"kind": world}, "method": {"kind": method}}) for world, method in PAIRS]
    + [parse_config(study) for study in STUDIES],
    ids=lambda config: f"{config.name}-{config.world.kind}-{config.method.kind}",
)
def test_a_config_comes_back_from_the_form_unchanged(config):
    assert config_of(ConfigForm.showing(config)) == config


def test_every_setting_of_every_kind_has_a_field_and_can_be_varied():
    form = typed({})
    variable = {key for group in variable_settings().values() for key in group}
    assert {setting.name for setting in describe(Config)} <= form.fields.keys()
    for section, family in SECTIONS.items():
        for name, kind in family.kinds().items():
            for setting in describe(kind):
                assert f"{section}.{name}.{setting.name}" in form.fields
                assert f"{section}.{setting.name}" in variable


def test_an_empty_field_means_the_default_of_the_chosen_world():
    form = typed({"world.kind": "hexapod", "method.multiple_pools.population": " "})
    assert config_of(form).method.population == 64


def test_fields_of_kinds_that_were_not_chosen_are_ignored():
    assert config_of(typed({"world.hexapod.predators": "many"})).world.predators == 3


@pytest.mark.parametrize(
    ("changes", "field", "message"),
    [
        ({"world.khepera.predators": "13"}, "world.khepera.predators", "a whole number from 0 to 12, not 13"),
        ({"world.khepera.noise_mm": "NaN"}, "world.khepera.noise_mm", "a number from 0 to 50"),
        ({"world.khepera.arena_mm": "100"}, "world.khepera.arena_mm", "to fit 3 predators"),
        ({"world.khepera.prey_weights": "1, 2"}, "world.khepera.prey_weights", "17 numbers"),
        ({"generations": "ten"}, "generations", "not 'ten'"),
        ({"name": "a\0b"}, "name", "Null"),
        ({"world.kind": "hexapod", "method.kind": "cma_es"}, "method.kind", "cannot be CMA-ES"),
        ({"world.kind": "mars"}, "world.kind", "World must be one of"),
        ({"axis.key": "world.prey", "axis.text": "1, 9"}, "study", "In the condition Prey = 9"),
        ({"axis.key": "world.prey", "axis.text": ""}, "study", "at least one value"),
        ({"axis.key": "generations", "axis.text": "500, 1,000"}, "study", "rather than 1,000"),
        ({"axis.key": "", "axis.text": "1, 2"}, "study", "Choose the setting"),
        ({"axis.key": ["seed", "seed"], "axis.text": ["1", "2"]}, "study", "two rows"),
        ({"condition": ["a", "b"], "a.name": "x", "b.name": "x"}, "study", "a name of its own"),
    ],
)
def test_a_mistake_gets_one_message_at_its_field(changes, field, message):
    errors = typed(changes).errors
    assert list(errors) == [field]
    assert message in errors[field][0]


@pytest.mark.parametrize(
    ("key", "text", "values"),
    [
        ("world.predators", "2,3, 4,", [2, 3, 4]),
        ("world.predators", "2 3\t4", [2, 3, 4]),
        ("world.predators", "[2, 3]", [2, 3]),
        ("world.noise_mm", "0,5; 1", [0.5, 1]),
        ("world.noise_mm", "0,5\t1,5", [0.5, 1.5]),
        ("world.learning", "Off, true", [False, True]),
        ("method.kind", '"pal", best partner', ["pal", "best partner"]),
    ],
)
def test_an_axis_takes_values_as_people_list_them(key, text, values):
    assert config_of(typed({"axis.key": ["", key], "axis.text": ["", text]})).sweep == {key: values}


def test_every_mistake_is_shown_at_once():
    errors = typed(
        {
            "generations": "0",
            "world.khepera.prey": "9",
            "world.khepera.noise_mm": "1,200",
            "world.khepera.cycles": "5",
            "method.multiple_pools.elitism": "100",
            "axis.key": ["world.learning_rate", "seed", "episodes"],
            "axis.text": ["0.1, 1", "1, 1,000", "5, 0"],
        }
    ).errors
    assert {name: len(messages) for name, messages in errors.items()} == {
        "generations": 1,
        "world.khepera.prey": 1,
        "world.khepera.noise_mm": 1,
        "world.khepera.cycles": 1,
        "method.multiple_pools.elitism": 1,
        "study": 3,
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method.multiple_pools.elitism": "100"}, "Elitism must be less than “Population” (100)"),
        ({"world.khepera.speed_mm_s": "900"}, "For faster robots, shorten “Cycle”."),
        ({"world.khepera.prey_speed": "0"}, "With Prey speed = 0,"),
        ({"world.khepera.predators": "0", "method.kind": "pal"}, "use Single pool or Multiple pools."),
        ({"episode_budget": "1"}, "Episode budget must be 0, or"),
        (
            {"episode_budget": "9000", "axis.key": "generations", "axis.text": "1, 2"},
            "while “Episode budget”",
        ),
        ({"axis.key": "world.noise_mm", "axis.text": "1, 99.5"}, "(In the condition Sensor noise = 99.5.)"),
        ({"axis.key": "world.sight", "axis.text": "1, 2"}, "Sight is not a setting of Khepera. (In the"),
        (
            {"axis.key": "world.still_speed", "axis.text": "0.1, 1"},
            "unless “Immobilised means” is Zero speed.",
        ),
        ({"axis.key": "world.prey", "axis.text": ""}, "The sweep must list at least one value for “Prey”."),
        ({"axis.key": "seed", "axis.text": ""}, "at least one value for seed."),
    ],
)
def test_a_message_names_settings_by_their_labels(changes, message):
    ((only,),) = typed(changes).errors.values()
    assert message in only
    assert not re.search(r"[a-z][._][a-z]", only)


def test_what_was_typed_is_quoted_as_it_was():
    assert "not 'world.prey'" in typed({"seed": "world.prey"}).errors["seed"][0]


def test_a_field_without_effect_says_why():
    form = typed({"condition": "a", "a.name": "pair", "a.key": "world.predators", "a.text": "2"})
    config_of(form)
    idle = form.idle_fields()
    assert idle["world.khepera.learning_rate"] == "This has no effect unless “Lifetime learning” is on."
    assert idle["world.khepera.predators"] == "This has no effect, as every condition sets its own."
    assert "world.khepera.prey" not in idle
