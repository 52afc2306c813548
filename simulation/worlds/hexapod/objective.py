"""The hexapod world's tallies, in the order in which `tallies.py` counts them."""

from simulation.worlds.tallies import Objective, tally


class HexapodObjective(Objective):
    time_to_capture: float = tally(
        "Time to the capture",
        "Steps until the capture: the most that an episode may have, without one.",
        "steps",
    )
    closeness: float = tally(
        "Closeness", "Up to 1 in each step: the predators' mean of capture distance ÷ distance to the prey."
    )
    closest_approach: float = tally(
        "Closest approach", "The least distance from any predator to the prey.", "units"
    )
    spread: float = tally(
        "Spread",
        "Up to 1 in each step: 0 if all predators are on one side of the prey, and 1 if they balance round it.",
    )
    energy: float = tally("Energy", "How far a predator walks.", "units")
    prey_in_sight: float = tally("Prey in sight", "Steps in which any predator sees the prey.", "steps")
    predators_lost: float = tally("Predators lost", "How many leave the field.")
