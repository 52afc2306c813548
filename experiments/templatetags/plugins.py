"""Says on a page what its experiment needs from other packages."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html

from simulation.config.plugins import missing_reason

register = template.Library()


@register.simple_tag
def missing_plugins(config: Mapping[str, Any]) -> str:
    """A notice, or nothing where this server has all that the config needs."""
    reason = missing_reason(config)
    return reason and format_html(
        '<p class="notice warning">{} You can look at it, but not extend or clone it.</p>', reason
    )
