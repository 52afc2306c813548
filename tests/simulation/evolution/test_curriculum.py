import numpy as np
import pytest

import simulation
from simulation.config.model import parse_config
from simulation.config.sweep import conditions
from simulation.config_files import parse_toml, to_toml
from simulation.core.settings import ConfigError
from simulation.evolution.driver import Evolution
from simulation.evolution.evaluation import Evaluator
from tests.support.configs import tiny_config, undisturbed

SMALL = {
    "world.cycles": 300,
    "world.arena_mm": 300,
    "method.population": 24,
    "generations": 12,
    "episodes": 2,
}
EASED = SMALL | {"curriculum.start.world.prey_speed": 0.3, "curriculum.stages": 3, "curriculum.period": 2}


def test_settings_and_weights_move_in_equal_steps_to_their_own_values():
    config = tiny_config(
        EASED
        | {"curriculum.start.objective.closeness": 3, "curriculum.start.world.prey": 4, "world.arena_mm": 400}
    )
    tasks = [config.curriculum.task_at(stage, config.task) for stage in range(4)]
    assert [(world.prey_speed, world.prey, objective.closeness) for world, objective in tasks] == [
        (0.3, 4, 3),
        (0.6, 3, 2),
        (0.9, 2, 1),
        (1.2, 1, 0),
    ]


def test_teams_train_on_the_stage_and_are_tested_on_the_full_task():
    history, result = undisturbed(tiny_config(EASED))
    assert history["stage"].tolist() == [0, 0, 1, 1, 2, 2, *[3] * 6]
    easy, _ = undisturbed(tiny_config(SMALL | {"world.prey_speed": 0.3}))
    assert history["mean"][:2].tolist() == easy["mean"][:2].tolist()
    assert history["mean"][0] > 0
    full = Evaluator(tiny_config(SMALL))
    assert history["fresh_score"].tolist() == [full.test(team, 100).score for team in history["champion"]]
    assert result.score == full.test(result.team).score


def test_a_stage_is_earned_when_the_populations_mean_reaches_the_threshold():
    earned = EASED | {"curriculum.advance": "earned", "curriculum.period": 1, "curriculum.stages": 20}
    history, _ = undisturbed(tiny_config(earned | {"curriculum.threshold": 15}))
    advanced = np.diff(history["stage"]).astype(bool)
    assert advanced.tolist() == (history["mean"][:-1] >= 15).tolist()
    assert 0 < advanced.sum() < len(advanced)
    by_energy, _ = undisturbed(
        tiny_config(earned | {"curriculum.tally": "energy", "curriculum.threshold": 301})
    )
    assert not by_energy["stage"].any()


@pytest.mark.parametrize("world", ["khepera", "hexapod"])
def test_pauses_and_extensions_change_nothing(world):
    changes = EASED if world == "khepera" else {k: v for k, v in EASED.items() if not k.startswith("world")}
    config = tiny_config({"world.kind": world, "objective.closeness": 0.1} | changes)
    checkpoint = None
    for generations in range(1, 13):
        evolution = Evolution(config.changed({"generations": generations}), checkpoint)
        evolution.advance()
        checkpoint = evolution.checkpoint()
    assert (evolution.stage, evolution.result().digest) == (3, undisturbed(config)[1].digest)


@pytest.mark.parametrize(
    "text",
    [
        "[curriculum]\nstart.world.prey_speed = 0.5",
        '[curriculum]\n"start.world.prey_speed" = 0.5',
        '[curriculum.start]\n"world.prey_speed" = 0.5',
        "[curriculum.start.world]\nprey_speed = 0.5",
    ],
)
def test_a_start_may_be_written_in_any_way_that_toml_allows(text):
    config = parse_config(parse_toml(text))
    assert config.curriculum.starts == {"world.prey_speed": 0.5}
    assert parse_config(parse_toml(to_toml(config))) == config


def test_a_start_and_the_curriculum_itself_can_be_swept():
    study = simulation.configure(
        curriculum={"start": {"world.prey_speed": 0.5}},
        conditions={
            "as given": {},
            "none": {"curriculum.stages": 0},
            "slower": {"curriculum.start.world.prey_speed": 0.3},
        },
    )
    first_speeds = [
        each.config.curriculum.task_at(0, each.config.task).world.prey_speed for each in conditions(study)
    ]
    assert first_speeds == [0.5, 1.2, 0.3]


@pytest.mark.parametrize(
    ("curriculum", "message"),
    [
        ({"start.world.predators": 2}, "start.world.predators is not a setting.*world.prey_speed"),
        ({"start.world.prey_speed": "slow"}, "must be a number from 0 to 5"),
        ({"start.world.prey": 1.5}, "must be a whole number"),
        ({"start.world.prey_speed": 0}, "In stage 0 of the curriculum: .*cannot be told"),
        ({"start.world.arena_mm": 120}, "In stage 0 of the curriculum: world.arena_mm must be at least"),
        ({"start.objective.score": -1, "stages": 2}, "In stage 1 of the curriculum: objective has no weight"),
        (
            {"start.world.prey": 2, "advance": "earned", "tally": "luck"},
            "curriculum.tally must be one of score",
        ),
        ({"stages": 5}, "curriculum.stages has no effect unless"),
        ({"start.world.prey_speed": 1.2}, "starts at its own value"),
    ],
    ids=str,
)
def test_a_curriculum_that_cannot_work_is_refused(curriculum, message):
    with pytest.raises(ConfigError, match=message):
        simulation.configure(curriculum=curriculum)
