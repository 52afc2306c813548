"""How each robot picks its gait: predators run their genes, and the prey flees or feeds."""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, inline, kernel, row, where
from simulation.lanes.geometry import seen_from
from simulation.lanes.randomness import random_bits
from simulation.worlds.hexapod.settings import FIELD_BITS, GAITS
from simulation.worlds.hexapod.state import Physics, Robot

# An instruction packs a gene's repeats, its gait and, from here up, its place in the genome.
PLACE_SHIFT = 2 * FIELD_BITS
_FIELD = GAITS - 1
# Bearings are searched in groups of this many sectors, which the CPU can work on side by side.
_GROUP = 8


@kernel
def write_programs(genomes: Array, programs: Array) -> None:
    """For each place in each genome, the instruction to run: the next gene of that cycle that has repeats.

    A cycle without any becomes standing still.
    """
    cycle_genes = genomes.shape[1] // 2
    for genome in range(len(genomes)):
        for first in (0, cycle_genes):
            instruction = first << PLACE_SHIFT
            for _ in range(2):  # the second lap wraps the cycle's first genes round to its last
                for place in range(first + cycle_genes - 1, first - 1, -1):
                    if genomes[genome, place] & _FIELD:
                        instruction = place << PLACE_SHIFT | genomes[genome, place]
                    programs[genome, place] = instruction


@kernel
def decide(robots: Array, physics: Physics) -> None:
    """Set every robot's gait for the coming step."""
    prey = row(robots, len(robots) - 1)
    for index in range(len(robots) - 1):
        predator = row(robots, index)
        if physics.scripted:
            predator.gait = closest_gait(predator, index, physics, prey.x - predator.x, prey.y - predator.y)
        else:
            _run_program(predator, physics)
    bits = random_bits(prey, prey.steps)
    wandering = where(bits >> 8 < physics.feeding_draws, 0, bits & _FIELD)
    prey.gait = where(
        prey.alert != 0,
        closest_gait(prey, len(robots) - 1, physics, -prey.threat_x, -prey.threat_y),
        wandering,
    )


@inline
def _run_program(predator: Robot, physics: Physics) -> None:
    wanted, first = predator.next_gene, where(predator.alert != 0, physics.cycle_genes, 0)
    searching = hunting = 0  # the two cycles are read side by side, which halves the chain of choices
    to_go = wanted - first
    for place in range(physics.cycle_genes):
        searching = where(to_go == 0, predator.program[place], searching)
        hunting = where(to_go == 0, predator.program[physics.cycle_genes + place], hunting)
        to_go -= 1
    instruction = where(predator.alert != 0, hunting, searching)
    predator.instruction, predator.gait = instruction, instruction >> FIELD_BITS & _FIELD

    following = (instruction >> PLACE_SHIFT) + 1
    following = where(following == first + physics.cycle_genes, first, following)
    finished = predator.repeats_done + 1 >= instruction & _FIELD
    predator.next_gene = where(finished, following, wanted)
    predator.repeats_done = where(finished, 0, predator.repeats_done + 1)


@inline
def closest_gait(robot: Robot, index: int, physics: Physics, x: Lanes, y: Lanes) -> Lanes:
    """The moving gait that leaves the robot heading most nearly along (x, y)."""
    ahead, left = seen_from(robot, x, y)
    # Runs from -2 to 2 as the angle runs from -180° to 180°, and needs no arctangent.
    bearing = 1 - ahead / (abs(ahead) + abs(left) + 1e-30)
    bearing = where(left < 0, -bearing, bearing)
    gait = 0
    for first in range(0, GAITS, _GROUP):
        in_group = physics.bearing_gaits[index, first]
        for sector in range(first + 1, first + _GROUP):
            in_group = where(
                bearing > physics.bearing_edges[index, sector], physics.bearing_gaits[index, sector], in_group
            )
        gait = where(bearing > physics.bearing_edges[index, first], in_group, gait)
    return gait
