from experiments.selectors.differences import differing_settings
from simulation.config.changes import with_changes
from simulation.config.model import parse_config


def stored(changes=None, **settings):
    return parse_config(with_changes(settings, changes or {})).table()


def test_a_setting_that_one_experiment_lacks_is_still_compared_among_the_others():
    found = differing_settings(
        [
            stored({"method.kind": "pal", "method.sample_size": 2}),
            stored({"method.kind": "pal", "method.sample_size": 4}),
            stored({"method.kind": "single_pool"}),
        ]
    )
    assert found["method.sample_size"] == ["2", "4", "–"]
    assert found["method.kind"][1:] == ["Punctuated anytime learning", "Single pool"]
    assert {"Method", "Sample size"} <= {key.label for key in found}


def test_a_config_from_before_a_setting_existed_has_its_default():
    old = stored()
    del old["world"]["shadows"], old["test_episodes"]
    assert differing_settings([old, stored({"test_episodes": 300})]) == {"test_episodes": ["200", "300"]}


def test_a_value_is_no_different_from_the_automatic_one_that_equals_it():
    for sweep in ({}, {"world.predators": [2, 3]}):
        assert differing_settings([stored({"world.hold_cycles": 20}, sweep=sweep), stored(sweep=sweep)]) == {}


def test_a_value_differs_from_an_automatic_one_that_a_sweep_moves():
    sweep = {"world.prey_speed": [0.3, 1]}
    found = differing_settings([stored({"world.hold_cycles": 20}, sweep=sweep), stored(sweep=sweep)])
    assert found == {"world.hold_cycles": ["20", "0"]}


def test_equal_values_never_differ():
    configs = [stored({"world.hold_cycles": 20, "world.prey_speed": speed}) for speed in (0.3, 1)]
    assert differing_settings(configs) == {"world.prey_speed": ["0.3", "1"]}


def test_values_that_a_sweep_or_a_budget_replaces_are_no_difference():
    configs = [
        stored({"world.predators": count, "generations": count}, sweep={"world.predators": [4, 5]})
        | {"episode_budget": 100_000}
        for count in (2, 3)
    ]
    assert differing_settings(configs) == {}


def test_sweeps_and_conditions_are_listed():
    study = stored(
        sweep={"world.predators": [2, 4]}, conditions={"Big": {"world.arena_mm": 2000}, "As is": {}}
    )
    assert differing_settings([study, stored({"world.predators": 3})]) == {
        "world.predators": ["2, 4", "3"],
        "conditions.Big": ["arena side = 2000 mm", "–"],
        "conditions.As is": ["no changes", "–"],
    }


def test_a_method_that_is_not_installed_is_compared_as_stored():
    configs = [stored() | {"method": {"kind": "elsewhere", "step": step}} for step in (1, 2)]
    assert differing_settings(configs) == {"method.step": ["1", "2"]}
