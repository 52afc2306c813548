"""Every websocket, gathered from the `sockets` lists of the modules in `experiments.live.consumers`."""

from importlib import import_module
from pkgutil import iter_modules

from experiments.access.sockets import socket_router
from experiments.live import consumers

topics = [import_module(f"{consumers.__name__}.{module.name}") for module in iter_modules(consumers.__path__)]
sockets = [pattern for topic in topics for pattern in getattr(topic, "sockets", [])]

application = socket_router(sockets)
