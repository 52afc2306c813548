from django.urls import path

from experiments.views import comparisons, exhibits, studies

scoped = [
    path("", studies.experiment_page, name="experiment"),
    path("replications/", studies.more_replications, name="add_replications"),
    path("report.zip", exhibits.experiment_zip, name="report_zip"),
    path("report/<slug:exhibit>.<slug:ending>", exhibits.experiment_exhibit, name="exhibit"),
    path("runs/<int:run_id>/history.<slug:ending>", exhibits.run_history, name="run_history"),
]
unscoped = [
    path("compare/", comparisons.compare_page, name="compare"),
    path("compare/report.zip", comparisons.compare_zip, name="compare_zip"),
    path("compare/<slug:exhibit>.<slug:ending>", comparisons.compare_exhibit, name="compare_exhibit"),
]
