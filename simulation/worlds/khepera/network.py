"""The shape of a Khepera predator's network, which `[controller]` sets, and where each weight is in a genome.

    senses    8 infrared, 8 light, 4 of team-mates if it sees them, and one for each signal
    inputs    the senses, then the hidden units

    genome    wheels    each input to the left wheel, each to the right, and one bias for both
              signals   for each: every input, and a bias
              hidden    for each: every sense, with memory every hidden unit, and a bias
              teacher   with lifetime learning: as the wheels

Senses reach the wheels directly too, so a larger network with zeros for its other weights is the paper's.
"""

import numpy as np

from simulation.core.arrays import Array
from simulation.core.settings import Settings, above, setting

SENSORS = 8
MAX_WEIGHT = 10
PREY_GENES = 2 * SENSORS + 1
MATE_SIDES = ("ahead", "behind", "left", "right")
# A lone predator would get more genes from these, but only ones that weigh senses which are always 0.
_HAS_MATES = above("world.predators", 1)


class KheperaController(Settings):
    """The predators' network. The defaults are the paper's: one layer from the sensors to the wheels."""

    hidden: int = setting(
        0,
        "Hidden units",
        "Units between the senses and the wheels, beside the direct weights.",
        between=(0, 32),
    )
    memory: bool = setting(
        False,
        "Memory",
        "Hidden units also read their values of the last cycle.",
        only_if=[above("controller.hidden", 0)],
    )
    signals: int = setting(
        0,
        "Signals",
        "Further outputs, which team-mates sense in the next cycle, fading as light does.",
        between=(0, 4),
        only_if=[_HAS_MATES],
    )
    sees_mates: bool = setting(
        False,
        "Sees team-mates",
        "Four more senses add up the team-mates ahead, behind, left and right, fading as light does.",
        only_if=[_HAS_MATES],
    )

    @property
    def first_heard(self) -> int:
        return 2 * SENSORS + len(MATE_SIDES) * self.sees_mates

    @property
    def senses(self) -> int:
        return self.first_heard + self.signals

    @property
    def inputs(self) -> int:
        return self.senses + self.hidden

    @property
    def hidden_reads(self) -> int:
        return self.inputs if self.memory else self.senses

    @property
    def wheel_genes(self) -> int:
        return 2 * self.inputs + 1

    @property
    def signal_genes(self) -> int:
        return self.signals * (self.inputs + 1)

    @property
    def genes(self) -> int:
        """Without a teacher."""
        return self.wheel_genes + self.signal_genes + self.hidden * (self.hidden_reads + 1)

    def layers(self, genomes: Array) -> tuple[Array, Array, Array]:
        """Views of [..., genes]: the wheels' weights, and [..., units, weights] of signals and hidden units."""
        wheels, signals, hidden, _ = np.split(
            genomes, [self.wheel_genes, self.wheel_genes + self.signal_genes, self.genes], axis=-1
        )
        return (
            wheels,
            signals.reshape(*genomes.shape[:-1], self.signals, self.inputs + 1),
            hidden.reshape(*genomes.shape[:-1], self.hidden, self.hidden_reads + 1),
        )
