"""Figures and configs in words, for templates."""

from django import template

from experiments.selectors.descriptions import outline
from simulation.analysis.table import format_number, format_share

register = template.Library()
register.filter(outline)
register.filter(format_number)
register.filter("percent", format_share)
