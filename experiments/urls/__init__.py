"""Every page's address, gathered from this package's modules.

Each module lists `unscoped` patterns, and `scoped` ones that concern one experiment. The scoped ones are
mounted twice, so that a share link reaches the same views as a signed-in user does.
"""

from importlib import import_module
from pkgutil import iter_modules

from experiments.access.pages import mount

topics = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
scoped = [pattern for topic in topics for pattern in getattr(topic, "scoped", [])]
unscoped = [pattern for topic in topics for pattern in getattr(topic, "unscoped", [])]

urlpatterns = [*unscoped, *mount(scoped)]
