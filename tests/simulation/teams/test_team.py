import numpy as np
import pytest
from scipy import stats

from simulation import ConfigError, Team, plot_episode, plot_heat_maps
from simulation.behaviour.roles import Role
from tests.support.teams import chasers, random_team

HEXAPOD = {"world.kind": "hexapod"}
ROLE_SHARES = {f"role_{role.label}" for role in Role}


@pytest.fixture(scope="module")
def passenger_team():
    """Two chasers, and a third predator that never moves."""
    team = chasers()
    return Team(team.config, team.genomes * [[1], [1], [0]])


def test_notable_episodes_earn_the_scores_that_they_were_chosen_for(passenger_team):
    scores = passenger_team.scores.scores
    assert passenger_team.record("best").score == scores.max() > 0
    assert passenger_team.record("worst").score == scores.min()
    assert abs(passenger_team.record().score - scores.mean()) == pytest.approx(
        abs(scores - scores.mean()).min()
    )


@pytest.mark.parametrize("changes", [{}, HEXAPOD])
def test_the_others_start_where_they_did_when_one_is_removed(changes):
    team = random_team(changes)
    assert np.array_equal(team.without(2).record(5).poses[0], np.delete(team.record(5).poses[0], 1, axis=0))


@pytest.mark.parametrize(("changes", "setting"), [({}, {"noise_mm": 5}), (HEXAPOD, {"feeding": 0.75})])
def test_a_team_that_lost_predators_can_still_be_probed(changes, setting):
    team = random_team(changes | {"world.predators": 4})
    fewer = team.without(1).with_clone(1, of=3).without(2)
    other_order = team.under(**setting).without(1).with_clone(1, of=3).without(2)
    assert np.array_equal(fewer.under(**setting).record(5).poses, other_order.record(5).poses)
    assert len(fewer.probe().records()) > 1


def test_ablation_tells_a_worker_from_a_passenger(passenger_team):
    rows = {(row["predator"], row["clone_of"]): row for row in passenger_team.ablate().records()}
    assert list(rows) == [(None, None), (1, None), (2, None), (3, None), (1, 3), (2, 3), (3, 1), (3, 2)]
    assert rows[1, None]["change_high"] < 0
    assert rows[1, None]["score"] < rows[3, None]["score"]
    assert rows[3, 1]["score"] == chasers().scores.score


def test_a_probes_interval_is_that_of_the_paired_t_test(passenger_team):
    own, slower, same = passenger_team.probe({"prey_speed": [0.6, 1.2]}).records()
    scores = passenger_team.under(prey_speed=0.6).scores.scores.astype(float)
    expected = stats.ttest_rel(scores, passenger_team.scores.scores.astype(float)).confidence_interval()
    assert (slower["change_low"], slower["change_high"]) == pytest.approx(expected)
    assert slower["change"] == pytest.approx(slower["score"] - own["score"])
    assert (same["change"], same["change_low"]) == (0, None)


def test_a_learning_teams_interval_counts_lifetimes_and_not_episodes():
    config = chasers().config.changed({"world.learning": True, "episodes": 20})
    team = Team(config, np.tile(chasers().genomes, 2))
    lives = team.scores.scores.reshape(5, 20).mean(axis=1, dtype=float)
    [row] = team.probe({}).records()
    assert (row["score_low"], row["score_high"]) == pytest.approx(
        stats.ttest_1samp(lives, 0).confidence_interval()
    )


def test_the_interval_of_a_rare_score_stops_at_0():
    teams = (random_team({"seed": seed}) for seed in range(1, 30))
    rare = next(team for team in teams if np.count_nonzero(team.scores.scores) == 1)
    student = stats.ttest_1samp(rare.scores.scores.astype(float), 0).confidence_interval()
    [row] = rare.probe({}).records()
    assert student.low < 0
    assert (row["score_low"], row["score_high"]) == pytest.approx((0, student.high))


def test_suggested_probes_leave_out_the_present_value_and_worlds_that_cannot_be():
    rows = random_team(HEXAPOD | {"world.sight": 240}).probe().records()
    assert [row["value"] for row in rows if row["setting"] in ("starts", "sight")] == ["fresh", 120, 180]


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda team: team.without(0), ValueError, "predators 1 to 3"),
        (lambda team: team.with_clone(1, of=4), ValueError, "no predator 4"),
        (lambda team: team.without(1.5), TypeError, "whole number, not 1.5"),
        (lambda team: team.without(True), TypeError, "whole number, not True"),
        (lambda team: team.with_clone(1, of="2"), TypeError, "whole number, not '2'"),
        (lambda team: team.record(2.5), TypeError, "whole number, not 2.5"),
        (lambda team: team.record(None), TypeError, "whole number, not None"),
        (lambda team: team.record(-1), ValueError, "from 0 to"),
        (lambda team: team.pursuit(2.5), TypeError, "whole number, not 2.5"),
        (lambda team: team.under(learning_rate=2), ConfigError, "no effect unless world.learning is on"),
        (lambda team: team.probe("prey_speed"), TypeError, "takes a dict"),
        (lambda team: team.probe({"prey_speed": []}), ConfigError, "at least one value"),
        (lambda team: team.record("median"), ValueError, "typical, best, worst"),
        (lambda team: team.under(predators=4), ConfigError, "doesn't fit"),
        (lambda team: team.probe({"prey_sped": [1]}), ConfigError, "prey_speed"),
        (lambda team: team.probe({"prey_speed": 1.5}), ConfigError, r"list of values .* \[1.5\]"),
        (lambda team: team.probe({"hold_rule": "zero_speed"}), ConfigError, "list of values"),
        (lambda team: plot_episode(team.record(0), start=500), ValueError, "frames 0 to 200"),
    ],
)
def test_an_impossible_question_is_refused_with_the_reason(passenger_team, ask, error, words):
    with pytest.raises(error, match=words):
        ask(passenger_team)


def test_a_plot_shows_each_robots_path_between_the_frames_asked_for(passenger_team):
    episode = passenger_team.record("best")
    [axes] = plot_episode(episode, start=10, stop=50).axes
    paths = [
        line.get_xydata() for line in axes.lines if line.get_linestyle() == "-" and len(line.get_xdata()) > 2
    ]
    assert np.array_equal(paths, episode.poses[10:50, :, :2].swapaxes(0, 1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "changes",
    [
        HEXAPOD | {"world.sight": 0},
        HEXAPOD | {"world.predators": 1, "world.steps": 1},
        {"world.cycles": 1, "world.predators": 12, "world.prey": 4},
        {"world.cycles": 30, "world.prey_speed": 0, "world.arena_mm": 100_000},
        {"world.cycles": 5, "world.learning": True, "episodes": 100},
    ],
)
def test_a_world_at_the_edge_of_its_settings_is_analysed_without_a_warning(changes):
    team = random_team(changes)
    measures = team.behaviour.measures()
    assert sum(share for name, share in measures.items() if name in ROLE_SHARES) == pytest.approx(1)
    assert len(plot_heat_maps(team.behaviour).axes) == len(team.genomes) + 1
    assert team.probe().records()[0]["score"] == pytest.approx(team.scores.score)
