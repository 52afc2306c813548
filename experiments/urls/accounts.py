from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, path

from experiments.views import accounts

scoped: list[URLPattern] = []

unscoped = [
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-in/link/", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
