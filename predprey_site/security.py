"""The settings that decide who gets in: hosts, origins, cookies, sign-in and the secret key.

By default only this machine is served. `PREDPREY_URL` names the address that colleagues use, and an
`https://` one turns on everything that a TLS-terminating proxy needs.
"""

import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def secret_key(data_dir: Path) -> str:
    """This installation's key, made on first use and readable by its user alone."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    if shared_by_servers := os.environ.get("PREDPREY_SECRET_KEY"):
        return shared_by_servers
    path = data_dir / "secret_key"
    if not path.exists():
        # Linking a finished file is atomic, so processes that start together agree on one key.
        with tempfile.TemporaryDirectory(dir=data_dir) as folder, suppress(FileExistsError):
            draft = Path(folder) / path.name
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            path.hardlink_to(draft)
    if key := path.read_text().strip():
        return key
    raise ImproperlyConfigured(f"{path} is empty. Delete it, and a new key is made.")


def cookie_suffix(key: str, database_name: object) -> str:
    """Browsers share cookies between ports, so each installation needs names of its own.

    A copied data folder has the same key, but its sessions are in another database.
    """
    return hmac.digest(key.encode(), f"cookies of {database_name}".encode(), "sha256").hex()[:12]


def origin_of(url: str) -> str:
    """`url` as a browser writes it in an Origin header."""
    with suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        default_port = {"http": 80, "https": 443}.get(parts.scheme)
        bare = parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username)
        if default_port and parts.hostname and parts.port != 0 and bare:
            return f"{parts.scheme}://{parts.netloc.removesuffix(f':{default_port}')}"
    raise ImproperlyConfigured(
        f"PREDPREY_URL must be an address with no path, such as https://predprey.example.org, not {url!r}."
    )


DEBUG = False

PUBLIC_URL = origin_of(os.environ["PREDPREY_URL"]) if os.environ.get("PREDPREY_URL") else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _host = urlsplit(PUBLIC_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/?$"]  # monitors ask the server itself, not the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True

# A share link's secret is in its path. "no-referrer" would also blank the Origin that the CSRF check reads.
SECURE_REFERRER_POLICY = "same-origin"
SESSION_COOKIE_AGE = 90 * 24 * 3600

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "experiments.http.middleware.PrivacyHeaders",
    "experiments.http.middleware.KnownHostsOnly",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "experiments.http.middleware.SignedInOnly",
    "experiments.http.middleware.DatabaseOutages",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend", "sesame.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"

SESAME_TOKENS = ["sesame.tokens_v2"]
SESAME_TOKEN_NAME = "key"
SESAME_SIGNATURE_SIZE = 20
SESAME_MAX_AGE = timedelta(days=1)
