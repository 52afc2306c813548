"""The bulky things that a run leaves behind, kept where lists of runs don't load them."""

from collections.abc import Mapping

from django.db import models
from django.db.models.functions import Cast

from experiments.models.experiments import Run
from experiments.models.fields import VerbatimJSONField


class Checkpoint(models.Model):
    """What `simulation.evolution.driver.Evolution` needs to go on from the run's last committed generation."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="checkpoint")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"checkpoint of run {self.run_id}"


class HistorySlice(models.Model):
    """Consecutive generations that were committed together, in the format of `simulation.evolution.history`.

    Slices from the run's `generation` on belong to a cancelled extension, and are no part of its history.
    """

    run = models.ForeignKey(Run, models.CASCADE, related_name="slices", db_index=False)
    first_generation = models.IntegerField()
    data = models.BinaryField()

    class Meta:
        ordering = ["first_generation"]
        constraints = [
            models.UniqueConstraint(fields=["run", "first_generation"], name="one_slice_per_start")
        ]

    def __str__(self) -> str:
        return f"run {self.run_id} from generation {self.first_generation}"


class RecordedEpisodeQuerySet(models.QuerySet["RecordedEpisode"]):
    """Episodes as JSON text, by label: to parse and encode them would keep every other writer of SQLite waiting."""

    def texts(self) -> dict[str, str]:
        return dict(self.values_list("label", Cast("data", models.TextField())))

    def create_from_texts(self, run_id: int, texts: Mapping[str, str]) -> None:
        for label, text in texts.items():
            self.create(run_id=run_id, label=label, data=Cast(models.Value(text), VerbatimJSONField()))


class RecordedEpisode(models.Model):
    """An episode as the player takes it, so that a run's page stays whole when the engine changes."""

    class Label(models.TextChoices):
        LATEST = "latest"  # of the champion of an unfinished run
        TYPICAL = "typical"  # this and the next two are of the final team
        BEST = "best"
        WORST = "worst"

    run = models.ForeignKey(Run, models.CASCADE, related_name="recordings", db_index=False)
    label = models.CharField(max_length=7, choices=Label)
    data = VerbatimJSONField()  # see simulation.storage.episodes.labelled_episodes

    objects = RecordedEpisodeQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "label"], name="one_recording_per_label")]

    def __str__(self) -> str:
        return f"{self.label} episode of run {self.run_id}"


class SavePoint(models.Model):
    """A run as it once stood, to which it can be put back. See `experiments.services.extensions`."""

    class Kind(models.TextChoices):
        RESULT = "result"  # as it had finished, before an extension
        PROGRESS = "progress"  # as far as an extension had come, when it was cancelled

    run = models.ForeignKey(Run, models.CASCADE, related_name="save_points", db_index=False)
    kind = models.CharField(max_length=8, choices=Kind)
    generation = models.IntegerField()
    columns = VerbatimJSONField()  # of the run, by name
    team = models.BinaryField(null=True)
    checkpoint = models.BinaryField()
    recordings = VerbatimJSONField()  # each episode's JSON text, by label

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "kind"], name="one_save_point_per_kind")]

    def __str__(self) -> str:
        return f"saved {self.kind} of run {self.run_id}"
