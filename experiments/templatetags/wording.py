"""Figures and configs in words, for templates."""

from typing import Any

from django import template

from experiments.selectors.descriptions import outline
from simulation.analysis.design import condition_name
from simulation.analysis.table import format_number, format_share

register = template.Library()
register.filter(outline)
register.filter(format_number)
register.filter("percent", format_share)


@register.filter
def condition_label(run: Any) -> str:
    """A run's condition, in the words of its study's report."""
    return condition_name(run).label
