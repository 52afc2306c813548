"""The Khepera world's tallies, in the order in which `tallies.py` counts them."""

from simulation.worlds.tallies import Objective, tally

# A prey is in the open while its centre is further than this many body diameters from any wall or obstacle.
OPEN_BODIES = 2


class KheperaObjective(Objective):
    held_in_open: float = tally(
        "Held in the open",
        "Held cycles with the prey's centre over two body diameters from any wall or obstacle, per prey.",
        "cycles",
    )
    time_to_capture: float = tally(
        "Time to the first hold", "Cycles before any prey is held: the whole episode, if none is.", "cycles"
    )
    closeness: float = tally(
        "Closeness",
        "Up to 1 in each cycle: the predators' mean of body diameter ÷ distance to the nearest prey.",
    )
    closeness_in_open: float = tally("Closeness in the open", "Closeness to prey that are in the open.")
    spread: float = tally(
        "Spread",
        "Up to 1 in each cycle: 0 if all predators are on one side of a prey, and 1 if they balance round it.",
    )
    energy: float = tally("Energy", "Up to 1 in each cycle: the mean square of the predators' wheel speeds.")
    bumps: float = tally(
        "Bumps", "Cycles in which a wall, an obstacle or a robot cuts a move short, per predator.", "cycles"
    )
    prey_travel: float = tally("Prey's travel", "How far a prey moves.", "mm")
