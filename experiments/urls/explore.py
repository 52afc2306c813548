from django.urls import include, path

from experiments.views import explore, play

_explore = [
    path("", explore.page, name="explore"),
    path("replay/", explore.replay, name="explore-replay"),
    path("robot/", explore.robot, name="explore-robot"),
    path("measures/", explore.measures, name="explore-measures"),
    path("heat-maps.<slug:ending>", explore.heat_maps, name="explore-heat-maps"),
    path("ablation/", explore.ablation, name="explore-ablation"),
    path("ablation.csv", explore.ablation, {"csv": True}, name="explore-ablation-csv"),
    path("probes/", explore.probes, name="explore-probes"),
    path("probes.csv", explore.probes, {"csv": True}, name="explore-probes-csv"),
]

scoped = [
    path("runs/<int:run_id>/explore/", include(_explore)),
    path("runs/<int:run_id>/play/", play.page, name="play"),
]
