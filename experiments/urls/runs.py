from django.urls import path

from experiments.views import controls, runs

scoped = [
    path("runs/<int:run_id>/", runs.run_page, name="run"),
    path("runs/<int:run_id>/result/", runs.result, name="run-result"),
    path("runs/<int:run_id>/control/", controls.control, name="control"),
    path("control/", controls.control, name="control"),
    path("notes/", controls.notes, name="notes"),
    path("delete/", controls.delete, name="delete"),
]
