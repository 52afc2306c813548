from django.urls import path, re_path

from experiments.views import workers

unscoped = [
    path("workers/", workers.workers, name="workers"),
    re_path("^health/?$", workers.health, name="health"),
]
