import json
from typing import Any

from django.db import models


class VerbatimJSONField(models.JSONField):
    """JSON that keeps the order of its keys, which PostgreSQL's `jsonb` does not. Its keys can't be queried."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, separators=(",", ":"))
