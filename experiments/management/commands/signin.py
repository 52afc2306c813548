"""`predprey signin`: a fresh sign-in link, for an expired one or a forgotten password."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from experiments.management.base import DatabaseCommand
from experiments.selectors.accounts import people
from experiments.services.accounts import ensure_owner, sign_in_link


class Command(DatabaseCommand):
    help = "Print a link that signs someone in. It works for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", help="whose account (default: the installation's owner)")

    def handle(self, *args: Any, name: str | None, **options: Any) -> None:
        active = people().filter(is_active=True)
        if name and not name.isprintable():  # the database would choke on bytes that are not text
            raise CommandError(f"{name!r} is not a name.")
        user = active.filter(username__iexact=name).first() if name else ensure_owner()
        if user is None:
            known = ", ".join(person.username for person in active)
            raise CommandError(f"No active account is named {name!r}. The accounts are: {known}.")
        self.stdout.write(sign_in_link(user))
