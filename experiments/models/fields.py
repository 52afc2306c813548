"""How columns hold what the database has no type for."""

import io
import json
from typing import Any

import numpy as np
from django.db import models

from simulation.core.arrays import Array


class VerbatimJSONField(models.JSONField):
    """JSON that keeps the order of its keys, which PostgreSQL's `jsonb` does not. Its keys can't be queried."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, separators=(",", ":"))


def team_bytes(team: Array) -> bytes:
    """As `Run.team` holds it."""
    file = io.BytesIO()
    np.save(file, team, allow_pickle=False)
    return file.getvalue()
