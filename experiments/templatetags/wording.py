"""Figures and configs in words, for templates."""

from django import template

from experiments.selectors.descriptions import outline
from simulation.analysis.tables import format_number

register = template.Library()
register.filter(outline)
register.filter(format_number)


@register.filter
def percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"
