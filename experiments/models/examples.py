"""Who has had the example experiments."""

from django.conf import settings
from django.db import models


class ExamplesGiven(models.Model):
    """Outlives the examples, so that those that were deleted don't come back."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"examples of user {self.pk}"
