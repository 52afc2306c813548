"""Figures and configs in words, for templates."""

from typing import Any

from django import template

from experiments.forms.study import settings_by_key
from experiments.selectors.descriptions import outline
from simulation.analysis.design import condition_name
from simulation.analysis.table import format_number, format_share
from simulation.core.settings import ConfigError

register = template.Library()
register.filter(outline)
register.filter(format_number)
register.filter("percent", format_share)


@register.filter
def condition_label(run: Any) -> str:
    """A run's condition, in the words of its study's report."""
    return condition_name(run).label


@register.filter
def with_label(mistake: ConfigError) -> str:
    """A mistake in a file: by its setting's label, as in the form, and by the key that finds it in the file."""
    setting, message = settings_by_key().get(mistake.key), str(mistake)
    if setting and message.startswith(f"{mistake.key} "):
        key = "" if setting.title.lower() == mistake.key else f" ({mistake.key})"
        return setting.title + key + message.removeprefix(mistake.key)
    return message
