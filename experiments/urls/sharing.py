from django.urls import path

from experiments.views import sharing

scoped = [
    path("share/", sharing.share, name="share"),
    path("share/links/", sharing.create_link, name="create-link"),
    path("share/links/<int:link_id>/revoke/", sharing.revoke_link, name="revoke-link"),
    path("share/colleagues/", sharing.add_colleague, name="add-colleague"),
    path("share/colleagues/<int:user_id>/remove/", sharing.remove_colleague, name="remove-colleague"),
]
