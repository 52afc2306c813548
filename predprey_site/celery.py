"""The Celery app. Its broker lives in this process's memory unless REDIS_URL names one."""

from celery import Celery

from predprey_site.backends import REDIS_URL

# Without Celery's Django fix-up, which would set Django up again and import every view.
app = Celery("predprey", fixups=[])
app.conf.update(
    broker_url=REDIS_URL or "memory://localhost/",
    broker_transport_options=(
        {"socket_connect_timeout": 2, "socket_timeout": 5} if REDIS_URL else {"polling_interval": 0.02}
    ),
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
app.set_default()
