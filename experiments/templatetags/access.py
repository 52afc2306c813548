"""Addresses that stay in the scope through which the reader came: signed in, or by share link."""

from typing import Any

from django import template

register = template.Library()


@register.simple_tag(takes_context=True)
def scoped_url(context: template.Context, name: str, **kwargs: Any) -> str:
    return context["access"].url(name, **kwargs)


@register.simple_tag(takes_context=True)
def socket_url(context: template.Context, name: str, **kwargs: Any) -> str:
    return context["access"].socket_url(name, **kwargs)
