"""The share dialog's forms."""

from typing import Any

from django import forms

from experiments.models import Experiment
from experiments.selectors.sharing import colleagues_without_access


class LinkForm(forms.Form):
    label = forms.CharField(max_length=80, required=False)
    hide_owner = forms.BooleanField(required=False)


class ColleagueForm(forms.Form):
    def __init__(self, experiment: Experiment, data: Any = None) -> None:
        super().__init__(data)
        self.candidates = colleagues_without_access(experiment)
        self.fields["colleague"] = forms.ModelChoiceField(self.candidates, empty_label="Choose a colleague")
