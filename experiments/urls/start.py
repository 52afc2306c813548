from django.urls import path

from experiments.views import home, new

unscoped = [
    path("", home.home, name="home"),
    path("presets/", home.preset_forecasts, name="preset-forecasts"),
    path("new/", new.new, name="new"),
    path("new/check/", new.check, name="new-check"),
    path("new/open/", new.open_file, name="new-open"),
    path("start/", new.start, name="start"),
]
scoped = [
    path("clone/", new.clone, name="clone"),
    path("runs/<int:run_id>/clone/", new.clone, name="clone"),
]
