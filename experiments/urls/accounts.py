from django.contrib.auth.views import LogoutView
from django.urls import path

from experiments.views import accounts, people

unscoped = [
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-in/link/", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("people/", people.people_page, name="people"),
    path("people/<int:user_id>/suspend/", people.set_suspended, {"suspended": True}, name="suspend"),
    path("people/<int:user_id>/reinstate/", people.set_suspended, {"suspended": False}, name="reinstate"),
    path("invitations/<int:invitation_id>/withdraw/", people.withdraw_invitation, name="withdraw-invitation"),
    path("join/<slug:invitation>/", people.join, name="join"),
]
