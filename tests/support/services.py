"""Real Redis and PostgreSQL servers on loopback, which can be killed and started again.

To run any command against them, such as the app's own tests:

    python -m tests.support.services pytest tests/experiments
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.processes import Process


def _postgres_folder():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(path).resolve().parent for path in reversed(found) if path), None)


def missing_programs():
    present = {"redis-server": shutil.which("redis-server"), "PostgreSQL": _postgres_folder()}
    return [name for name, path in present.items() if not path]


needs_services = pytest.mark.skipif(
    bool(missing_programs()) and not os.environ.get("CI"), reason=f"needs {' and '.join(missing_programs())}"
)


class Service(ABC):
    process: Process

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="predprey-service-"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.process.interrupt()
        shutil.rmtree(self.folder)

    def prepare(self):  # noqa: B027  (optional)
        pass

    @abstractmethod
    def start(self): ...

    def kill(self):
        """kill -9, of the server's children too."""
        server = psutil.Process(self.process.child.pid)
        server.suspend()
        for child in server.children():
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.process.kill()


class Redis(Service):
    """It saves nothing, so it always comes back empty."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--save", "", *self.listening()]
        self.process = Process(command, self.folder, cwd=self.folder)
        self.process.wait_to_print("Ready to accept connections")

    def listening(self):
        return ["--port", str(self.port)]


class TlsRedis(Redis):
    """It speaks only TLS, with a certificate for the name localhost that it has signed itself."""

    @property
    def certificate(self):
        return self.folder / "certificate.pem"

    def prepare(self):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"]
        names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        command = ["openssl", "req", "-x509", *key, *names, "-out", self.certificate]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def listening(self):
        files = ["--tls-cert-file", self.certificate, "--tls-key-file", "key.pem"]
        return ["--port", "0", "--tls-port", str(self.port), *files, "--tls-auth-clients", "no"]


class PostgreSQL(Service):
    @property
    def url(self):
        return f"postgres://predprey@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        self._options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            self._options["user"] = "nobody"
        flags = ["--username=predprey", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run(
            [_postgres_folder() / "initdb", *flags, "data"], check=True, capture_output=True, **self._options
        )

    def start(self):
        flags = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = Process([_postgres_folder() / "postgres", *flags], self.folder, **self._options)
        self.process.wait_to_print("ready to accept connections")


if __name__ == "__main__":
    with Redis() as redis, PostgreSQL() as postgres:
        environment = os.environ | {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url}
        status = subprocess.call(sys.argv[1:], env=environment)
    sys.exit(status)
