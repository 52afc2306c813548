from django.db import models


class Worker(models.Model):
    """A process that evolves runs. It counts as present while it keeps renewing `present_until`."""

    name = models.TextField(primary_key=True)
    engine_version = models.IntegerField()
    threads = models.IntegerField()
    # Such as " world.khepera method.pal ", since SQLite cannot search a JSON list. Empty if it does not say.
    kinds = models.TextField(default="", db_default="")
    started_at = models.DateTimeField(auto_now_add=True)
    present_until = models.DateTimeField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
