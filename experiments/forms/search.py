"""The search above the list of experiments."""

from django import forms

from experiments.selectors.listing import STATE_FILTERS
from simulation.worlds.base import WorldSettings


class SearchForm(forms.Form):
    words = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput(
            {"placeholder": "Search names and notes", "aria-label": "Search", "class": "grow"}
        ),
    )
    state = forms.ChoiceField(
        required=False,
        choices=[("", "Any state"), *((name, title) for name, (title, _) in STATE_FILTERS.items())],
        widget=forms.Select({"aria-label": "State"}),
    )
    world = forms.ChoiceField(
        required=False,
        choices=[("", "Any world"), *((name, kind.title) for name, kind in WorldSettings.kinds().items())],
        widget=forms.Select({"aria-label": "World"}),
    )
    owner = forms.ChoiceField(
        required=False,
        choices=[("", "Anyone's"), ("me", "Mine"), ("others", "Shared with me")],
        widget=forms.Select({"aria-label": "Owner"}),
    )
