"""How much the web app accepts. The limits on a config itself are in `simulation.core.limits`."""

from simulation.storage import limits as stored

MAX_NOTES_CHARACTERS = stored.MAX_NOTES_CHARACTERS  # or an experiment could not be exported
MAX_FORM_BYTES = 2**21  # a request's fields, without its files
MAX_FORM_FIELDS = 25_000  # room for the most conditions that a config may have, with ten changes each
MAX_UPLOAD_BYTES = 2**30  # a whole request

MAX_SOCKET_MESSAGE_BYTES = 4096  # from a browser
MAX_SOCKET_MESSAGES_PER_SECOND = 200
