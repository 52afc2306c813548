"""One battery over every world and method. A new one of either joins it by existing."""

import functools
import threading

import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.core.settings import ConfigError
from simulation.evolution import history, scoring
from simulation.evolution.driver import Evolution
from simulation.methods.base import MethodSettings
from simulation.worlds.base import WorldSettings

# Small enough for a test, and still learnable.
SMALL = {
    "khepera": {
        "generations": 30,
        "episodes": 4,
        "world": {"arena_mm": 500, "cycles": 200, "prey_speed": 0.6, "hold_cycles": 20},
    },
    "hexapod": {"generations": 300, "episodes": 2, "world": {"capture_distance": 40}},
}
SMALL_METHODS = {
    "pal": {"period": 5, "sample_size": 3, "combinations": "sampled"},
    "islands": {"islands": 2, "period": 5, "first_mutations": 3, "half_life": 5},
}
REFUSED = {("hexapod", "cma_es")}
PAIRS = [(world, method) for world in WorldSettings.kinds() for method in MethodSettings.kinds()]
every_pair = pytest.mark.parametrize("pair", [pair for pair in PAIRS if pair not in REFUSED], ids="-".join)


def config_of(pair):
    world, method = pair
    return parse_config(
        SMALL[world]
        | {"test_episodes": 200, "world": {"kind": world, **SMALL[world]["world"]}}
        | {"method": {"kind": method, "population": 40, **SMALL_METHODS.get(method, {})}}
    )


@functools.cache
def undisturbed(pair):
    evolution = Evolution(config_of(pair))
    return evolution.advance(), evolution.result()


@every_pair
def test_it_learns(pair):
    rows, result = undisturbed(pair)
    assert result.score > 1.5 * result.measures["random_score"] + 3
    assert rows["mean"][-5:].mean() > rows["mean"][0] + 5


@every_pair
def test_it_repeats_exactly_on_more_threads(pair, monkeypatch):
    rows, result = undisturbed(pair)
    monkeypatch.setattr(scoring, "_SHARED_WORK", 0)  # runs this small would not be worth a second thread
    evolution = Evolution(config_of(pair), threads=3)
    world, players = evolution.evaluator.world, []
    world.warm_up()
    play = type(world).play

    def watched(world, batch):
        players.append(threading.current_thread())
        return play(world, batch)

    monkeypatch.setattr(type(world), "play", watched)
    assert evolution.advance().tobytes() == rows.tobytes()
    pieces = [thread for thread in players if thread is not threading.current_thread()]
    assert len(pieces) >= 3 * len(rows) and len(set(pieces)) > 1
    assert evolution.result().digest == result.digest


@every_pair
def test_it_resumes_and_extends_to_the_same_digest(pair):
    config, checkpoint, parts = config_of(pair), None, []
    for generations in (1, 7, config.generations):
        evolution = Evolution(config.changed({"generations": generations}), checkpoint)
        parts.append(history.from_bytes(history.to_bytes(evolution.advance())))
        checkpoint = evolution.checkpoint()
    assert Evolution(config, checkpoint).result().digest == undisturbed(pair)[1].digest
    assert np.concatenate(parts).tobytes() == undisturbed(pair)[0].tobytes()


@every_pair
def test_it_plays_the_episodes_that_its_settings_promise(pair):
    config, (rows, _) = config_of(pair), undisturbed(pair)
    assert rows["episodes"].tolist() == [
        config.episodes_until(done + 1) for done in range(config.generations)
    ]


@every_pair
@pytest.mark.parametrize("change", [{"seed": 2}, {"first_replication": 2}], ids=str)
def test_another_seed_or_replication_is_another_run(pair, change):
    first = Evolution(config_of(pair).changed({"generations": 1} | change)).advance()
    assert first.tobytes() != undisturbed(pair)[0][:1].tobytes()


def test_cma_es_on_bits_is_refused_with_the_reason():
    with pytest.raises(ConfigError, match="genomes are bits") as refusal:
        config_of(("hexapod", "cma_es"))
    assert refusal.value.key == "method.kind"


@pytest.mark.parametrize("method", MethodSettings.kinds())
def test_only_the_two_pool_methods_inherit_what_is_learned(method):
    config = config_of(("khepera", method)).changed({"generations": 3, "world.learning": True})
    inherited, forgotten = (
        Evolution(config.changed({"world.inherit_learning": inherit})).advance() for inherit in (True, False)
    )
    assert (inherited.tobytes() != forgotten.tobytes()) == (method in ("single_pool", "multiple_pools"))
