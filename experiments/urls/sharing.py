from django.urls import path

from experiments.views import copies, imports, sharing

scoped = [
    path("access/", sharing.has_access, name="access"),
    path("share/", sharing.share, name="share"),
    path("share/links/", sharing.create_link, name="create-link"),
    path("share/links/<int:link_id>/revoke/", sharing.revoke_link, name="revoke-link"),
    path("share/colleagues/", sharing.add_colleague, name="add-colleague"),
    path("share/colleagues/<int:user_id>/remove/", sharing.remove_colleague, name="remove-colleague"),
    path("bundle.zip", copies.bundle, name="bundle"),
    path("page.html", copies.single_file, name="single-file"),
    path("runs/<int:run_id>/page.html", copies.single_file, name="single-file"),
]
unscoped = [path("import/", imports.import_page, name="import")]
