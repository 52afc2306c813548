from django.urls import path

from experiments.views import comparisons, report_files, studies

scoped = [
    path("", studies.experiment_page, name="experiment"),
    path("replications/", studies.more_replications, name="add_replications"),
    path("report.zip", report_files.experiment_zip, name="report_zip"),
    path("report/<slug:output>.<slug:ending>", report_files.experiment_output, name="output"),
    path("runs/<int:run_id>/history.<slug:ending>", report_files.run_history, name="run_history"),
]
unscoped = [
    path("compare/", comparisons.compare_page, name="compare"),
    path("compare/standing/", comparisons.compare_standing, name="compare_standing"),
    path("compare/report.zip", comparisons.compare_zip, name="compare_zip"),
    path("compare/<slug:output>.<slug:ending>", comparisons.compare_output, name="compare_output"),
]
