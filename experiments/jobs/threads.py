"""A worker process's share of the work: its threads, the slices they are in, and its heartbeat."""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Q
from django.db.models.functions import Now

from experiments.jobs import turns
from experiments.jobs.slices import Slice
from experiments.messaging.publishing import announce_change
from experiments.models import Run, State, Worker
from experiments.models.clock import from_now
from experiments.selectors.workers import kinds_here
from simulation.core.version import ENGINE_VERSION

BEAT_SECONDS = 0.1  # how soon a pause or a new viewer is noticed
SWEEP_SECONDS = 0.5
FAREWELL_SECONDS = 8.0  # at most, for the last commits
RENEWALS_PER_LEASE = 4

logger = logging.getLogger(__name__)


class WorkerThreads:
    """The threads of one worker, which it shares among slices. `threads` says how many there are.

    When all are in use, one more slice may start for an urgent run. So a new or watched run starts at once,
    even while every thread is inside a generation that takes minutes.
    """

    def __init__(self, threads: int, start_thread: Callable[[Callable[[], None]], object]) -> None:
        self.threads = threads
        # Containers repeat host names and process ids.
        self.name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
        self._start_thread = start_thread
        self._slices: list[Slice] = []
        self._seen_compiling: set[Slice] = set()
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        self._heartbeat = threading.Thread(target=self._beat, name="heartbeat", daemon=True)

    def start(self) -> None:
        self._heartbeat.start()

    def take_turns(self) -> None:
        """Evolve one slice after another, until no run is waiting or no thread is free."""
        try:
            while current := self._begin():
                try:
                    current.evolve()
                except DatabaseError as error:
                    self._abandon(current, error)
                finally:
                    with self._changed:
                        self._slices.remove(current)
                        self._changed.notify_all()
        except DatabaseError as error:
            logger.info("No turn was taken, so a sweep will try again: %s", error)
        except Exception:  # the pool would drop it in silence
            logger.exception("A turn ended unexpectedly.")
        finally:
            connection.close()

    def stop(self) -> None:
        """Commit what is evolved and leave, so that other workers need not wait for leases to lapse."""
        self._stopping.set()
        with self._changed:
            for current in self._slices:
                current.stopped = True
            self._changed.wait_for(
                lambda: not any(current.has_unsaved_work for current in self._slices), FAREWELL_SECONDS
            )
            unfinished = list(self._slices)  # perhaps compiling, which cannot be interrupted
        self._heartbeat.join(SWEEP_SECONDS)
        with suppress(DatabaseError):
            self._leave(unfinished)

    def _leave(self, unfinished: list[Slice]) -> None:
        for current in unfinished:
            current.lease.release(attempts=0)
        Worker.objects.filter(name=self.name).delete()

    @property
    def _free_threads(self) -> int:
        """Zero while only an urgent run may start, and negative once one has."""
        return self.threads - sum(current.threads for current in list(self._slices))

    def _begin(self) -> Slice | None:
        with self._changed:
            free = self._free_threads
            if free < 0 or self._stopping.is_set():
                return None
            threads = max(min(turns.thread_share(), free), 1)
            if not (turn := turns.take_turn(self.name, urgent_only=not free)):
                return None
            self._slices.append(current := Slice(*turn, threads))
        if free > threads:
            self._start_thread(self.take_turns)
        return current

    def _abandon(self, current: Slice, error: DatabaseError) -> None:
        """The run keeps its last checkpoint. Its attempts are not reset, so a lasting fault makes it fail."""
        logger.warning("Run %d could not be saved: %s", current.run.pk, error)
        connection.close()
        cause = error.__cause__ or error  # its name alone, because the message may name hosts
        name = getattr(cause, "sqlite_errorname", type(cause).__name__)
        current.lease.release(error=f"The database could not save it ({name}). Is its disk full?")

    def _beat(self) -> None:
        renew_at = sweep_at = 0.0
        reachable = True
        while not self._stopping.is_set():
            try:
                self._steer()
                if time.monotonic() >= renew_at:
                    renew_at = time.monotonic() + settings.LEASE_SECONDS / RENEWALS_PER_LEASE
                    self._renew()
                    reachable = True
                if time.monotonic() >= sweep_at:
                    sweep_at = time.monotonic() + SWEEP_SECONDS
                    self._sweep()
                    self._tell_of_compiling()
            except DatabaseError as error:
                if reachable:
                    logger.warning("The database is not ready. This worker will keep trying: %s", error)
                reachable = False
                connection.close()
            self._stopping.wait(BEAT_SECONDS)
        connection.close()

    def _steer(self) -> None:
        """Tell each slice whether its run is watched, or has been paused, extended, lost or deleted."""
        slices = list(self._slices)
        if not slices:
            return
        rows = Run.objects.filter(pk__in=[current.run.pk for current in slices], state=State.RUNNING)
        columns = rows.annotate(watched=Q(watched_until__gt=Now()))
        watched = {row[:3]: row[3] for row in columns.values_list("pk", "fence", "generations", "watched")}
        for current in slices:
            as_claimed = (current.run.pk, current.lease.fence, current.run.generations)
            current.watched = bool(watched.get(as_claimed))
            if as_claimed not in watched:
                current.stopped = True

    def _tell_of_compiling(self) -> None:
        """Only of what lasts from one sweep to the next: a kernel from the cache is there sooner."""
        slices, before = list(self._slices), self._seen_compiling
        self._seen_compiling = {current for current in slices if current.compiling}
        for current in before.intersection(slices):
            compiling = current in self._seen_compiling
            if current.lease.row.exclude(compiling=compiling).update(compiling=compiling):
                announce_change(current.run.experiment_id, current.run.pk)

    def _renew(self) -> None:
        for current in list(self._slices):
            current.lease.renew()
        until = from_now(settings.LEASE_SECONDS)
        if not Worker.objects.filter(name=self.name).update(present_until=until):
            Worker.objects.filter(present_until__lt=Now()).delete()
            Worker.objects.create(
                name=self.name,
                engine_version=ENGINE_VERSION,
                threads=self.threads,
                kinds=kinds_here(),
                present_until=until,
            )

    def _sweep(self) -> None:
        """Find runs whose nudge was lost or whose lease has lapsed. It needs no broker, so it outlasts one."""
        free = self._free_threads
        if free >= 0 and turns.next_run(urgent_only=not free):
            self._start_thread(self.take_turns)
