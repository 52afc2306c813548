"""Giving a new owner something to explore."""

import threading
from contextlib import ExitStack, closing

from django.contrib.auth.models import User
from django.db import connection, transaction

from experiments import examples
from experiments.models import ExamplesGiven
from experiments.services.bundles import importable, restore
from simulation.storage.reading import open_experiment

_giving = threading.Lock()


def give_examples(owner: User) -> None:
    """Once ever, and all or none. It is meant for a thread of its own, whose connection it closes."""
    with _giving, closing(connection), ExitStack() as files:
        if ExamplesGiven.objects.filter(owner=owner).exists():
            return
        paths = sorted(examples.FOLDER.glob("*.zip"), reverse=True)  # the newest is listed first
        bundles = [
            files.enter_context(importable(files.enter_context(open_experiment(path)))) for path in paths
        ]
        with transaction.atomic():
            _, first_time = ExamplesGiven.objects.get_or_create(owner=owner)  # servers may start together
            for bundle in bundles if first_time else []:
                restore(owner, bundle)


def wait_for_examples() -> None:
    """For what would otherwise miss them, or slow them. It waits only during the very first start."""
    with _giving:
        pass
