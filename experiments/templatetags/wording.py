"""Figures and configs in words, for templates."""

from django import template

from experiments.selectors.descriptions import outline

register = template.Library()
register.filter(outline)


@register.filter
def percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"
