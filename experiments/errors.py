"""How the app says no."""


class Refused(Exception):
    """A request that changed nothing. Its text tells the user why."""
