"""The rules for new input, for the controller and the curriculum."""

from functools import reduce

import pytest

from simulation import configure
from simulation.config.new_input import accept
from simulation.config.sweep import conditions
from simulation.config_files import parse_toml
from simulation.core.settings import ConfigError


def labels(text):
    return [condition.label for condition in conditions(accept(parse_toml(text)))]


def test_hidden_units_can_be_swept_from_0_with_memory():
    assert labels("controller.memory = true\nsweep.controller.hidden = [0, 8]") == [
        "hidden = 0",
        "hidden = 8",
    ]


def test_a_start_is_one_key_however_it_is_written():
    key = "curriculum.start.world.prey_speed"
    assert labels(f"sweep.{key} = [0.5]\nsweep.world.prey_speed = [1.5]") == [
        f"{key} = 0.5, prey_speed = 1.5"
    ]
    assert accept(parse_toml(f"conditions.a.{key} = 0.5")).conditions == {"a": {key: 0.5}}
    for start in ({"world": {"prey_speed": 0.5}}, {"world.prey_speed": 0.5}):
        assert configure(curriculum={"start": start}).curriculum.starts == {"world.prey_speed": 0.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("controller.memory = true", "no effect unless controller.hidden is above 0"),
        ("world.predators = 1\nsweep.controller.signals = [0, 2]", "unless world.predators is above 1"),
        ("world.predator_speeds = [1, 1, 0.7]\nsweep.world.predators = [2, 3]", "condition predators = 2"),
        ("curriculum.stages = 5", "no effect unless curriculum.start"),
        ('sweep."curriculum.start" = [{world = {prey_speed = 0.5}}]', "cannot vary curriculum.start"),
        ("[curriculum]\n" + "a." * 1000 + "b = 1", "at most 32 parts"),
        ("curriculum = {" + "'a' . \"b\"." * 500 + "c = 1}", "at most 32 parts"),
        ("conditions.b.curriculum = " + "{a.a.a.a.a = " * 100 + "1" + "}" * 100, "too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_what_would_not_run_as_meant_is_refused(text, message):
    with pytest.raises(ConfigError, match=message):
        labels(text)


def test_a_faulty_start_is_the_only_mistake_of_its_curriculum():
    with pytest.raises(ConfigError, match="must be a whole number") as refusal:
        labels("[curriculum]\nstart.world.prey = 0\nstages = 2")
    assert len(refusal.value.problems) == 1


def test_a_setting_counts_if_it_does_in_an_early_stage():
    fading = "world = {learning = true, learning_rate = 0}\ncurriculum.start.world.learning_rate = 1\n"
    assert len(labels(fading + "sweep.world.inherit_learning = [true, false]")) == 2


def test_deep_nesting_from_python_is_refused():
    with pytest.raises(ConfigError, match="too deeply"):
        configure(curriculum=reduce(lambda inner, _: {"a": inner}, range(5000), 1))
