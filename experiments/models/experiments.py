"""An experiment, and the runs that it expands into."""

from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.functions import Concat, Now

from experiments.models.fields import VerbatimJSONField
from experiments.models.workers import Worker


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"  # also between two turns on a worker
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"


ACTIVE_STATES = (State.QUEUED, State.RUNNING)


def _has_kind_of_run(section: str) -> models.Q:
    kind = KeyTextTransform("kind", KeyTransform(section, models.OuterRef("config")))
    word = Concat(models.Value(f" {section}."), kind, models.Value(" "), output_field=models.TextField())
    return models.Q(kinds__contains=word)


_HAS_WORKER = models.Exists(
    Worker.objects.filter(
        models.Q(kinds="") | _has_kind_of_run("world") & _has_kind_of_run("method"),
        present_until__gt=Now(),
        engine_version=models.OuterRef("engine_version"),
    )
)
# A run that no present worker could take or is evolving.
LACKS_WORKER = models.Q(~_HAS_WORKER, state__in=ACTIVE_STATES) & ~models.Q(lease_until__gt=Now())
# A worker that dies cannot say so, and leaves its runs stored as running.
ABANDONED = models.Q(state=State.RUNNING) & (models.Q(lease_until__lte=Now()) | LACKS_WORKER)
# The state that people and programs are told.
SHOWN_STATE = models.Case(models.When(ABANDONED, then=models.Value(State.QUEUED.value)), default="state")


class Experiment(models.Model):
    """A config as it was submitted. Its state follows from its runs."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="experiments")
    name = models.TextField()
    notes = models.TextField(blank=True)
    config = VerbatimJSONField()  # the order of its axes decides the order and labels of its runs
    created_at = models.DateTimeField(auto_now_add=True)
    served_at = models.DateTimeField(null=True)  # its last turn on a worker
    # The config's length settings, while an extension of the whole experiment can still be cancelled.
    length_before_extension = models.JSONField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class RunQuerySet(models.QuerySet["Run"]):
    def brief(self) -> Self:
        """Without the large columns, for lists."""
        return self.defer("config", "curve", "thumbnail", "team")

    def active(self) -> Self:
        return self.filter(state__in=ACTIVE_STATES)

    def leased(self) -> Self:
        """Held by a worker right now, on the database's clock."""
        return self.filter(lease_until__gt=Now())

    def compiling(self) -> Self:
        return self.active().leased().filter(compiling=True)

    def extending(self) -> Self:
        """Unfinished, with an earlier result that cancelling would bring back."""
        return self.filter(save_points__kind="result").exclude(state=State.FINISHED)

    def claimable(self, engine_version: int) -> Self:
        """Waiting for a worker of that engine, or dropped by one that fell silent."""
        free = models.Q(lease_until__isnull=True) | models.Q(lease_until__lte=Now())
        return self.active().filter(free, engine_version=engine_version)

    def end_leases(self, **changes: Any) -> int:
        """Change the runs, so that whichever worker held one can write no more to it."""
        return self.update(
            lease_until=None, worker="", compiling=False, fence=models.F("fence") + 1, **changes
        )


class Run(models.Model):
    """One replication of one condition."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="runs")
    condition = models.TextField(blank=True)
    axes = VerbatimJSONField(default=dict)  # the swept settings, by dotted key
    replication = models.IntegerField(default=0)
    config = models.JSONField()  # stands alone, with every default filled in
    engine_version = models.IntegerField()
    verifiable = models.BooleanField(default=True)  # false once it was continued on another engine

    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    error = models.TextField(blank=True)
    generations = models.IntegerField()  # how many are wanted
    generation = models.IntegerField(default=0)  # how many are committed
    episodes = models.BigIntegerField(default=0)
    robot_steps = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)
    curve = models.JSONField(default=dict)  # see experiments.presenters.curves
    thumbnail = VerbatimJSONField(null=True)  # see experiments.presenters.payloads.thumbnail

    # The result, once it is finished.
    score = models.FloatField(null=True)
    capture_rate = models.FloatField(null=True)
    measures = VerbatimJSONField(default=dict)
    digest = models.TextField(blank=True)
    team = models.BinaryField(null=True)  # the final genomes, as .npy

    # The lease: see experiments.jobs.leases.
    worker = models.TextField(blank=True)
    lease_until = models.DateTimeField(null=True)
    fence = models.BigIntegerField(default=0)
    attempts = models.IntegerField(default=0)  # claims since a worker last gave it back in good order
    compiling = models.BooleanField(default=False, db_default=False)  # its worker is waiting for a kernel
    watched_until = models.DateTimeField(null=True, db_index=True)  # renewed while it has a viewer

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["state", "experiment"], name="run_queue")]

    def __str__(self) -> str:
        return f"run {self.pk}"
