"""The page that imports a bundle."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from experiments.forms.bundles import BundleForm
from experiments.services.bundles import import_bundle
from simulation.storage.errors import StorageError


def import_page(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    form = BundleForm(request.POST, request.FILES) if request.method == "POST" else BundleForm()
    if form.is_valid():
        upload = form.cleaned_data["bundle"]
        try:
            experiment = import_bundle(request.user, upload.file, upload.name)
        except StorageError as refusal:
            form.add_error("bundle", f"{refusal} Nothing was imported.")
        else:
            messages.success(request, "The bundle is imported.")
            return redirect("experiment", experiment_id=experiment.pk)
    return render(request, "bundles/import.html", {"form": form})
