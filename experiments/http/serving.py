"""Where this server can be reached, and so which address goes into links."""

import ipaddress
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from django.conf import settings
from django.http import HttpRequest

DEFAULT_URL = "http://127.0.0.1:8000"
EVERY_INTERFACE = ("", "0.0.0.0", "::")


def listen_on(host: str, port: int) -> None:
    """Accept the names under which a server bound to `host` is reached, and pick one for links."""
    names = [host]
    if not _is_loopback(host):
        machine = socket.gethostname().lower()
        addresses = _network_addresses() if host in EVERY_INTERFACE else [host]
        names = [*(addresses or ["127.0.0.1"]), machine, f"{machine.partition('.')[0]}.local"]
    names = [f"[{name}]" if ":" in name else name.lower() for name in names]
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names]
    settings.PUBLIC_URL = settings.PUBLIC_URL or f"http://{names[0]}:{port}"
    with suppress(OSError):  # a full disk must not keep the owner from the page that deletes experiments
        _last_address().write_text(settings.PUBLIC_URL)


def public_url(path: str = "", request: HttpRequest | None = None) -> str:
    """The absolute address of `path`, as other people should be given it."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL + path
    if request:
        return request.build_absolute_uri("/").rstrip("/") + path
    return (_last_address().read_text() if _last_address().exists() else DEFAULT_URL) + path


def is_local_only(request: HttpRequest) -> bool:
    """Whether links to this server work on this machine alone."""
    return _is_loopback(urlsplit(public_url(request=request)).hostname or "")


def client_address(request: HttpRequest) -> str:
    """Whom rate limits count. uvicorn has already put in the address that a trusted proxy reports."""
    return request.META.get("REMOTE_ADDR", "")


def _last_address() -> Path:
    """Where `serve` leaves its address for the commands that print links."""
    return settings.DATA_DIR / "address"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _network_addresses() -> list[str]:
    """This machine's addresses that others could use, IPv4 first."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        ipaddress.ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family in (socket.AF_INET, socket.AF_INET6)
    ]
    usable = [address for address in addresses if not (address.is_loopback or address.is_link_local)]
    return [str(address) for address in sorted(usable, key=lambda address: address.version)]
