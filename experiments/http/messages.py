"""Django's storage for the notices that follow a redirect, in a cookie of this installation's own."""

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.messages.storage.fallback import FallbackStorage
from django.contrib.messages.storage.session import SessionStorage


class _OwnCookieStorage(CookieStorage):
    cookie_name = f"messages_{settings.COOKIE_SUFFIX}"


class MessageStorage(FallbackStorage):
    storage_classes = (_OwnCookieStorage, SessionStorage)
