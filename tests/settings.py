"""The product's settings in a scratch data folder. DATABASE_URL and REDIS_URL apply as they do for users."""

import atexit
import os
import shutil
import tempfile

os.environ["PREDPREY_DATA_DIR"] = tempfile.mkdtemp(prefix="predprey-tests-")
atexit.register(shutil.rmtree, os.environ["PREDPREY_DATA_DIR"], ignore_errors=True)

from predprey_site.settings import *  # noqa: E402, F403
from predprey_site.settings import DATA_DIR, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, because threads can't share Django's in-memory test database as they share a real one.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}

# Sockets in this process live on event loops that last milliseconds, and closing one can hang on the Redis layer's
# background tasks. The servers that tests start use the product's own settings, and so Redis.
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # quick
