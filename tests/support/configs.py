"""Small configs, and what the driver alone makes of them. Nothing here needs Django."""

from simulation.config.changes import with_changes
from simulation.config.model import parse_config
from simulation.evolution.driver import Evolution

TINY = {"name": "Tiny", "generations": 3, "episodes": 1, "test_episodes": 100, "method": {"population": 8}}
# Changes to it. Its three generations end in stage 2.
SHORT = {"world.cycles": 80}
WEIGHED = {"objective.energy": -1}
CURRICULUM = {"curriculum.start.world.prey_speed": 0.4, "curriculum.stages": 4, "curriculum.period": 1}

_undisturbed = {}


def tiny_config(changes=None, **settings):
    """As in `tiny_config({"world.kind": "hexapod"}, generations=5)`."""
    return parse_config(with_changes(TINY, (changes or {}) | settings))


def undisturbed(config):
    """A run's history and result straight from the driver, to compare the app's with."""
    key = config.model_dump_json()
    if key not in _undisturbed:
        evolution = Evolution(config)
        _undisturbed[key] = evolution.advance(), evolution.result()
    return _undisturbed[key]
