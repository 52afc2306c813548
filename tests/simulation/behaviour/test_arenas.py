"""Measures and figures in round and wrapped arenas, and among obstacles."""

from dataclasses import replace

import numpy as np
import pytest

from simulation.analysis.figures.behaviour import plot_episode
from simulation.behaviour.totals import observe, team_measures
from tests.support.scripted import CENTRE, around, polar, scripted

WRAPPED = {"shape": "wrapped", "walls": False}
TURNING = np.linspace(0, 200, 60)


def moved(episode, by):
    poses = episode.poses.copy()
    poses[..., :2] = (poses[..., :2] + by) % 1000
    return replace(episode, poses=poses)


@pytest.mark.parametrize("by", [(500, 500), (470, 0), (-300, 520), (700, 33)])
def test_in_a_wrapped_arena_it_does_not_matter_where_the_edges_are(by):
    arriving = CENTRE + np.linspace(400, 170, 60)
    predators = [*around(TURNING + 1, TURNING + 121, TURNING + 241), arriving]
    episode = scripted(predators, held=slice(20, 60), **WRAPPED)
    at_home = team_measures([episode])
    assert at_home["strategy_encirclement"] == 1 and "strategy_pinning" not in at_home
    assert team_measures([moved(episode, by)]) == pytest.approx(at_home)


@pytest.mark.parametrize(
    ("prey", "scene", "pinned"),
    [
        (CENTRE + polar(465, 45), {"shape": "round"}, True),
        (CENTRE + polar(465, 45), {"shape": "square"}, False),
        (CENTRE, {"discs": [[400, 500, 60]]}, True),
        (CENTRE, {"discs": [[300, 500, 60]]}, False),
        (CENTRE, {"segments": [[460, 0, 460, 900]]}, True),
        (CENTRE, {"segments": [[460, 0, 460, 300]]}, False),
        (20 + 500j, WRAPPED | {"discs": [[940, 500, 40]]}, True),
        (20 + 500j, WRAPPED | {"discs": [[500, 500, 40]]}, False),
    ],
)
def test_a_prey_is_pinned_against_whatever_stands_in_the_arena(prey, scene, pinned):
    episode = scripted(around(-60, centre=prey), [prey], held=slice(10, 60), **scene)
    assert team_measures([episode])["strategy_pinning"] == pinned


def test_brief_holds_do_not_swamp_a_long_one_in_the_time_surrounded():
    brief = scripted(around(0, 10, 20), held=slice(10, 12))
    measures = observe([scripted(around(0, 120, 240), held=slice(6, 60)), *[brief] * 3]).measures()
    assert (measures["strategy_entrapment"], measures["surrounded_share"]) == (0.25, 0.9)


def test_a_plotted_path_leaves_by_one_edge_and_comes_in_by_the_other():
    path = np.linspace(900 + 960j, 1100 + 1090j, 60)
    (axes,) = plot_episode(moved(scripted([path], **WRAPPED), (0, 0))).axes
    drawn = axes.lines[0].get_xydata()
    steps = np.hypot(*np.diff(drawn, axis=0).T)
    assert np.isnan(drawn[:, 0]).sum() == 2
    assert np.nanmax(steps) < 5 and np.nansum(steps) >= abs(path[-1] - path[0])


def test_a_plot_has_the_outline_and_the_obstacles():
    episode = scripted([100 + 500j], shape="round", discs=[[300, 400, 50]], segments=[[600, 200, 600, 500]])
    (axes,) = plot_episode(episode).axes
    assert {((500, 500), 500), ((300, 400), 50)} <= {
        (tuple(each.center), each.radius) for each in axes.patches
    }
    assert [[600, 200], [600, 500]] in [line.get_xydata().tolist() for line in axes.lines]
