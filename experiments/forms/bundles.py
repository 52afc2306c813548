"""The form that uploads a bundle."""

from django import forms

from experiments.limits import MAX_UPLOAD_BYTES


class BundleForm(forms.Form):
    bundle = forms.FileField(
        label="Bundle",
        help_text="A zip file from Share or predprey export, or a zip of a folder that predprey evolve wrote. "
        f"Up to {MAX_UPLOAD_BYTES >> 30}\N{NO-BREAK SPACE}GiB.",
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )
