"""Studies under random kills must end with the digests and histories of undisturbed ones.

python -m benchmarks.soak [KILLS [SEED]]
"""

import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.figures import Figure, print_table
from tests.support.configs import tiny_config
from tests.support.lab import QUICK_LEASES, Lab, assert_undisturbed, generations_done, has_ended
from tests.support.waiting import wait_for

STUDY = tiny_config(
    {"method.population": 64},
    generations=300,
    episodes=4,
    replications=2,
    sweep={"world.kind": ["khepera", "hexapod"]},
)
FROZEN_SECONDS = 1.5 * float(QUICK_LEASES["PREDPREY_LEASE_SECONDS"])


class Saboteur:
    def __init__(self, installation: Lab, randomness: random.Random) -> None:
        self.lab, self.randomness = installation, randomness
        self.workers = [installation.worker(), installation.worker()]

    def kill(self, victim: str) -> None:
        """kill -9, and start it again."""
        if victim == "a worker":
            self.workers.pop(self.randomness.randrange(2)).kill()
            self.workers.append(self.lab.worker())
        elif victim == "the server":
            self.lab.server.kill()
            self.lab.server = self.lab.serve("--threads", self.randomness.randrange(2))
        else:
            service = {"Redis": self.lab.redis, "PostgreSQL": self.lab.postgres}[victim]
            service.kill()
            time.sleep(self.randomness.random())
            service.start()

    def freeze_a_worker(self) -> None:
        child = self.randomness.choice(self.workers).child
        child.send_signal(signal.SIGSTOP)
        time.sleep(FROZEN_SECONDS)
        child.send_signal(signal.SIGCONT)


def soak(kills: int = 100, seed: int = 1) -> Iterator[Figure]:
    randomness, victims = random.Random(seed), Counter[str]()
    with tempfile.TemporaryDirectory() as folder, Lab(folder, **QUICK_LEASES) as installation:
        saboteur, studies = Saboteur(installation, randomness), [installation.submit(STUDY)]
        while victims.total() < kills:
            _wait_for_progress(installation, studies[-1])
            time.sleep(randomness.random() / 2)
            if randomness.random() < 0.1:
                saboteur.freeze_a_worker()
            if has_ended(installation, studies[-1]):  # only kills in mid-study count
                studies.append(installation.submit(STUDY))
                continue
            victim = randomness.choice(["a worker", "a worker", "the server", "Redis", "PostgreSQL"])
            saboteur.kill(victim)
            victims[victim] += 1
        wait_for(lambda: has_ended(installation, studies[-1]))
        for experiment_id in studies:
            assert_undisturbed(installation, experiment_id, STUDY)
    for victim, count in victims.most_common():
        yield Figure(f"kills of {victim}", count, "")
    yield Figure("studies, all with undisturbed digests and histories", len(studies), "")


def _wait_for_progress(installation: Lab, experiment_id: int) -> None:
    before = generations_done(installation, experiment_id)
    wait_for(
        lambda: (
            generations_done(installation, experiment_id) > before or has_ended(installation, experiment_id)
        )
    )


if __name__ == "__main__":
    print_table(soak(*map(int, sys.argv[1:])))
