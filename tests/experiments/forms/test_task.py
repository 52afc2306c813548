"""The form's controller, objective, curriculum and obstacles."""

import pytest

from experiments.forms.config import ConfigForm
from experiments.selectors.forecasts import pilot
from simulation.config.model import parse_config
from simulation.config.new_input import accept
from simulation.config_files import parse_toml, presets, to_toml
from simulation.worlds.hexapod.settings import assumed_gaits
from tests.experiments.forms.test_config import config_of, typed

START = "curriculum.khepera.start.world.prey_speed"
DISCS, WALLS = "world.khepera.obstacles", "world.khepera.walls"
GAITS = [[[list(gait) for gait in assumed_gaits(turn)] for turn in turns] for turns in ((12, 36), (24, 12))]
STUDIES = [
    {
        "world": {"arena": "round", "walls": [[400, 100, 400, 300.5]], "predator_speeds": [1, 1, 0.7]},
        "controller": {"memory": True},
        "curriculum": {"start": {"objective": {"closeness": 1}}, "advance": "earned"},
        "sweep": {
            "controller.hidden": [0, 8],
            "objective.energy": [0, -0.01],
            "world.obstacles": [[], [[300, 400, 50], [700, 400, 20]]],
        },
        "conditions": {
            "alike": {"world.predator_speeds": []},
            "eased": {"curriculum.start.world.prey_speed": 0.5, "curriculum.tally": "held_in_open"},
        },
    },
    {"curriculum": {"stages": 3}, "sweep": {"curriculum.start.world.prey_speed": [0.5, 1]}},
    {
        "world": {"kind": "hexapod", "predators": 2, "predator_gaits": GAITS[0]},
        "objective": {"predators_lost": -5},
        "conditions": {"a": {}, "b": {"world.predator_gaits": GAITS[1]}, "c": {"world.predator_gaits": []}},
    },
]


@pytest.mark.parametrize("table", STUDIES)
def test_a_study_of_tasks_comes_back_from_the_form_and_from_its_file(table):
    config = accept(table)
    assert config_of(ConfigForm.showing(config)) == config
    assert accept(parse_toml(to_toml(config))) == config


def test_a_curriculum_without_rows_leaves_nothing_behind():
    assert config_of(typed({"curriculum.khepera.stages": "3"})).curriculum == parse_config({}).curriculum


def test_the_pilot_of_a_curriculum_is_accepted():
    small = pilot(presets()["encircle"].config, workers=[1])
    assert small.generations <= 75
    assert config_of(ConfigForm.showing(small)) == small


@pytest.mark.parametrize(
    ("changes", "name", "message"),
    [
        ({"controller.khepera.hidden": "33"}, "controller.khepera.hidden", "Hidden units must be a whole"),
        (
            {"objective.khepera.energy": "low"},
            "objective.khepera.energy",
            "Weight of energy must be a number",
        ),
        ({"objective.khepera.score": "0"}, "objective.khepera.score", "such as Weight of score = 1."),
        ({START: "1.2"}, START, "Prey speed at first has no effect, as “Prey speed” starts at"),
        ({START: "0.001"}, "curriculum", "In stage 0 of the curriculum: “Episode length” must be"),
        (
            {"axis.key": "curriculum.start.world.prey_speed", "axis.text": "0.5, 9"},
            "study",
            "(In the condition Prey speed at first = 9.0.)",
        ),
        (
            {DISCS: "x (cm), y (cm), radius (cm)\n30, 40, 5"},
            DISCS,
            "takes lengths in mm, but line 1 says 'cm'",
        ),
        ({DISCS: "x, y, diameter\n300, 400, 50"}, DISCS, "Head the columns x, y and radius."),
        ({DISCS: "1,000\t400\t50"}, DISCS, "for x in line 1 that is ambiguous as 1,000"),
    ],
)
def test_a_mistake_is_at_its_field_and_names_labels(changes, name, message):
    errors = typed(changes).errors
    assert list(errors) == [name]
    assert message in errors[name][0]


@pytest.mark.parametrize(
    "text",
    [
        "100 200 300 400",
        "x1, x2, y1, y2\n100, 300, 200, 400",
        "Yard of Xavier's\nWall;X_1 (mm);Y_1 (mm);X_2 (mm);Y_2 (mm)\n1;100,0;200;300;400",
        "walls = [[100, 200, 300, 400]]",
    ],
)
def test_walls_are_read_by_their_headings(text):
    assert config_of(typed({WALLS: text})).world.walls == ((100, 200, 300, 400),)


def test_a_column_of_speeds_may_have_decimal_commas():
    form = typed({"world.khepera.predator_speeds": "0,5\n1,5\n1"})
    assert config_of(form).world.predator_speeds == (0.5, 1.5, 1)
