"""The query that names a team, and what is asked about it."""

from typing import Any

from django import forms
from django.http import QueryDict

from experiments.errors import Refused
from simulation.config_files import parse_value

MOST_PROBE_VALUES = 12
_LARGEST_ID = 2**63 - 1


class Query(forms.Form):
    # Which team: the final one, unless these say otherwise.
    generation = forms.IntegerField(required=False, min_value=0)
    rival = forms.IntegerField(required=False, min_value=1, max_value=_LARGEST_ID)  # another run's id
    predator = forms.IntegerField(required=False, min_value=1)  # removed, or replaced if `clone_of` is given
    clone_of = forms.IntegerField(required=False, min_value=1)
    lesion = forms.CharField(required=False, max_length=100)
    arena = forms.CharField(required=False, max_length=100)  # one of the world's other arenas
    setting = forms.CharField(required=False, max_length=100)
    value = forms.CharField(required=False, max_length=200)

    # What about it.
    episode = forms.RegexField(
        r"^(typical|best|worst|[0-9]{1,6})$",
        required=False,
        error_messages={"invalid": "Give typical, best, worst or a number from 0 to 999,999."},
    )
    robot = forms.IntegerField(required=False, min_value=0)
    columns = forms.IntegerField(required=False, min_value=1, max_value=6)
    narrow = forms.NullBooleanField(required=False)


def read_query(parameters: QueryDict) -> dict[str, Any]:
    """The parameters that are given, or Refused with what is wrong with the first bad one."""
    form = Query(parameters)
    for name, errors in form.errors.items():
        raise Refused(f"{name.replace('_', ' ').capitalize()}: {errors[0]}")
    return {name: value for name, value in form.cleaned_data.items() if value not in (None, "")}


def read_values(text: str) -> list[Any]:
    """Values of a setting, with commas or spaces between them. The config checks each."""
    words = text.replace(",", " ").split()
    if not 1 <= len(words) <= MOST_PROBE_VALUES:
        raise Refused(f"Give 1 to {MOST_PROBE_VALUES} values, with commas between them.")
    return [parse_value(word) for word in words]
