"""Plays whole Khepera lifetimes, an episode in each lane."""

from simulation.core.arrays import Array
from simulation.lanes import LANES, inline, kernel
from simulation.lanes.recording import record_frame
from simulation.worlds.khepera.controllers import decide
from simulation.worlds.khepera.motion import reset, step
from simulation.worlds.khepera.sensors import sense
from simulation.worlds.khepera.state import Physics
from simulation.worlds.khepera.tallies import clear_tallies, count_tallies


@kernel
def play(
    robots: Array,
    obstacles: Array,
    physics: Physics,
    stream_key: int,
    brains: Array,
    first_episodes: Array,
    held: Array,
    tallies: Array,
    recording: Array,
) -> None:
    """Fill `held` [teams, episodes] with the cycles for which prey were held, and any room in `tallies`.

    `brains` [teams, predators, genes] is left as the teams have learned it. Lanes take every team's first
    episode, then every team's second, and so on: they stay full, and a team's episodes still follow each other.
    """
    teams, episodes = held.shape
    width = teams if physics.learning and 0 < teams < LANES else LANES
    for first in range(0, teams * episodes, width):
        lanes = min(width, teams * episodes - first)
        for lane in range(lanes):
            episode, team = divmod(first + lane, teams)
            _load(robots, lane, physics, brains[team], first_episodes[team] + episode)
        reset(robots, obstacles, physics, stream_key)
        clear_tallies(robots)
        for cycle in range(physics.cycles):
            sense(robots, obstacles, physics, cycle)
            decide(robots, physics)
            record_frame(robots, recording, cycle)
            step(robots, obstacles, physics)
            if len(tallies):
                count_tallies(robots, obstacles, physics)
        record_frame(robots, recording, physics.cycles)
        for lane in range(lanes):
            episode, team = divmod(first + lane, teams)
            held[team, episode] = _unload(robots, lane, physics, brains[team])
            for tally in range(len(tallies)):
                tallies[tally, team, episode] = robots[len(robots) - 1].tallies[tally, lane]


@inline
def _load(robots: Array, lane: int, physics: Physics, team: Array, episode: int) -> None:
    for index in range(len(robots)):
        robots[index].episode[lane] = episode
    for index in range(physics.predators):
        for gene in range(physics.wheel_genes):
            robots[index].weights[gene, lane] = team[index, gene]
            if physics.learning:
                robots[index].teacher[gene, lane] = team[index, physics.genes + gene]
        if physics.hidden or physics.signals:
            for gene in range(physics.genes - physics.wheel_genes):
                robots[index].unit_weights[gene, lane] = team[index, physics.wheel_genes + gene]


@inline
def _unload(robots: Array, lane: int, physics: Physics, team: Array) -> int:
    """Keep what the team has learned, and return its held cycles."""
    for index in range(physics.predators if physics.learning else 0):
        for gene in range(physics.wheel_genes):
            team[index, gene] = robots[index].weights[gene, lane]
    held = 0
    for index in range(physics.predators, len(robots)):
        held += robots[index].held_cycles[lane]
    return held
