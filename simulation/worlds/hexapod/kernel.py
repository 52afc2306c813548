"""Plays hexapod episodes, one in each lane. They differ in length, so a lane is refilled when its own ends."""

from numba.cpython.unsafe.numbers import trailing_zeros

from simulation.core.arrays import Array
from simulation.lanes import LANES, inline, kernel, lane_bits, row
from simulation.lanes.recording import record_frame
from simulation.worlds.hexapod.controllers import decide
from simulation.worlds.hexapod.motion import reset, step
from simulation.worlds.hexapod.state import Physics
from simulation.worlds.hexapod.tallies import count_tallies

_ALL_LANES = (1 << LANES) - 1


@kernel
def play(
    robots: Array,
    physics: Physics,
    stream_key: int,
    programs: Array,
    teams: Array,
    episodes: Array,
    scores: Array,
    captured: Array,
    tallies: Array,
    recording: Array,
) -> int:
    """Play each of `teams` in its one of `episodes`, into `scores`, `captured` and any room in `tallies`.

    Returns the robot-steps.
    A recording is of use only for at most LANES episodes, which then all start at frame 0, in lane order.
    """
    prey = robots[len(robots) - 1]
    waiting = robot_steps = frame = busy = 0
    ended = _ALL_LANES
    while True:
        while ended:
            lane = trailing_zeros(ended)
            ended ^= 1 << lane
            if busy >> lane & 1:
                scores[prey.job[lane]], captured[prey.job[lane]] = prey.score[lane], prey.caught[lane]
                for tally in range(len(tallies)):
                    tallies[tally, prey.job[lane]] = prey.tallies[tally, lane]
                robot_steps += prey.moves[lane]
                busy ^= 1 << lane
            if waiting < len(teams):
                _load(robots, lane, programs, teams, waiting, episodes[waiting])
                busy |= 1 << lane
                waiting += 1
        if not busy:
            record_frame(robots, recording, frame)
            return robot_steps
        reset(robots, physics, stream_key)
        while not ended:
            record_frame(robots, recording, frame)
            decide(robots, physics)
            step(robots, physics)
            if len(tallies):
                count_tallies(robots, physics)
            frame += 1
            ended = lane_bits(row(robots, len(robots) - 1).score > 0) & busy


@inline
def _load(robots: Array, lane: int, programs: Array, teams: Array, job: int, episode: int) -> None:
    prey = robots[len(robots) - 1]
    for index in range(len(robots) - 1):
        predator, genome = robots[index], teams[job, index]
        predator.episode[lane] = episode
        if job < LANES or genome != teams[prey.job[lane], index]:  # the lane's last team often had it too
            for place in range(programs.shape[1]):
                predator.program[place, lane] = programs[genome, place]
    prey.episode[lane], prey.job[lane], prey.steps[lane], prey.moves[lane] = episode, job, 0, 0
