"""Every websocket, gathered from the `sockets` lists of the modules in `experiments.consumers`."""

from importlib import import_module
from pkgutil import iter_modules

from experiments import consumers
from experiments.socket_access import socket_router

topics = [import_module(f"{consumers.__name__}.{module.name}") for module in iter_modules(consumers.__path__)]
sockets = [pattern for topic in topics for pattern in getattr(topic, "sockets", [])]

application = socket_router(sockets)
