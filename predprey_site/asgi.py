import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "predprey_site.settings")
pages: Any = get_asgi_application()  # first, because it sets Django up for the imports below

from experiments.access.request_size import size_limited  # noqa: E402
from experiments.live import routing  # noqa: E402

application = ProtocolTypeRouter({"http": size_limited(pages), "websocket": routing.application})
