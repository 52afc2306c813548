"""Django's settings. What users may change comes from the environment: see docs/deployment.md."""

from experiments import limits
from predprey_site import assets, backends, celery, security  # noqa: F401  (importing celery configures it)
from predprey_site.security import *  # noqa: F403

DATA_DIR = backends.DATA_DIR
SECRET_KEY = security.secret_key(DATA_DIR)

INSTALLED_APPS = [
    "experiments",
    "frontend",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
ROOT_URLCONF = "predprey_site.urls"
ASGI_APPLICATION = "predprey_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "experiments.access.pages.template_context",
            ]
        },
    }
]
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.MAX_FORM_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.MAX_FORM_FIELDS
USE_I18N = False
TIME_ZONE = "UTC"

# Static files are served from the packages that hold them, so there is no collectstatic step.
STATIC_URL = assets.static_url()
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 365 * 24 * 3600

DATABASES = {"default": backends.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

COOKIE_SUFFIX = security.cookie_suffix(SECRET_KEY, DATABASES["default"]["NAME"])
SESSION_COOKIE_NAME = f"predprey_session_{COOKIE_SUFFIX}"
CSRF_COOKIE_NAME = f"csrftoken_{COOKIE_SUFFIX}"
MESSAGE_STORAGE = "experiments.http.messages.MessageStorage"

REDIS_URL = backends.REDIS_URL
CHANNEL_LAYERS = {"default": backends.channel_layer()}

# A worker evolves a run for one slice between commits, and loses it after one lease of silence.
SLICE_SECONDS = backends.seconds("PREDPREY_SLICE_SECONDS", default=2, least=0)
LEASE_SECONDS = backends.seconds("PREDPREY_LEASE_SECONDS", default=10, least=1)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "channels_redis": {"level": "CRITICAL"},  # or it prints a traceback every second while Redis is down
    },
}
