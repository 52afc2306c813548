"""The product as users run it: real processes on loopback, with a data folder of their own."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, HTTPHandler, OpenerDirector, ProxyHandler, build_opener

from websockets.sync.client import connect

from simulation.config_files import to_toml
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]


class Process:
    """A child whose output goes to a file."""

    def __init__(self, command, folder, **options):
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".log", delete=False) as log:
            self._log = Path(log.name)
            self.child = subprocess.Popen(
                command, stdout=log, stderr=log, stdin=subprocess.DEVNULL, **options
            )

    @property
    def output(self):
        return self._log.read_text()

    def wait_to_print(self, pattern):
        def printed():
            assert self.child.poll() is None, f"{self.child.args} ended:\n{self.output}"
            return re.search(pattern, self.output)

        return wait_for(printed)

    def kill(self):
        self.child.kill()
        self.child.wait()

    def interrupt(self):
        """Ctrl-C. Returns the exit status."""
        self.child.send_signal(signal.SIGINT)
        return self.child.wait(30)


class Server(Process):
    """`predprey serve`, with a client that is signed in as the owner."""

    def sign_in(self):
        self.sign_in_link = self.wait_to_print(r"(http\S+)\n")[1]
        self.port = urlsplit(self.sign_in_link).port
        self.url = f"http://127.0.0.1:{self.port}"
        self._cookies = CookieJar()
        self._client = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._cookies))
        without_redirects = OpenerDirector()
        for handler in (HTTPHandler(), HTTPCookieProcessor(self._cookies)):
            without_redirects.add_handler(handler)
        without_redirects.open(self.sign_in_link, timeout=60).close()
        return self

    @property
    def cookie(self):
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self._cookies)

    def get(self, path):
        with self._client.open(self.url + path, timeout=60) as response:
            return response.read().decode()

    def health(self):
        try:
            return json.loads(self.get("/health"))
        except HTTPError as refusal:
            assert refusal.code == 503
            return json.load(refusal)

    def post(self, path, **fields):
        """Send a form, and return the address at which its redirects end."""
        token = next(cookie.value for cookie in self._cookies if cookie.name.startswith("csrftoken"))
        form = urlencode(fields | {"csrfmiddlewaretoken": token}).encode()
        with self._client.open(self.url + path, form, timeout=60) as response:
            return response.url.removeprefix(self.url)

    def socket(self, path, **options):
        """A websocket to the page at `path`."""
        headers = {"Cookie": self.cookie}
        address = f"ws://127.0.0.1:{self.port}/ws{path}"
        return connect(address, origin=self.url, additional_headers=headers, proxy=None, **options)

    def stalled_socket(self, path):
        """A websocket that completes its handshake and never reads again."""
        stalled = socket.socket()
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", self.port))
        stalled.sendall(
            f"GET /ws{path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\nCookie: {self.cookie}\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        assert stalled.recv(12) == b"HTTP/1.1 101"
        return stalled


class Installation:
    """A data folder and an environment. As a context manager, it ends the processes that it started."""

    def __init__(self, folder, **environment):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        ours = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")
        self.environment = {name: value for name, value in os.environ.items() if name not in ours}
        self.environment |= {"PREDPREY_DATA_DIR": str(self.folder / "data"), **environment}
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._started:
            process.kill()

    def serve(self, *arguments, examples=False):
        flags = ["--no-browser", "--port", 0, *([] if examples else ["--no-examples"])]
        return self._start(Server, "serve", *flags, *arguments).sign_in()

    def worker(self, threads=1):
        """A worker that is starting. It has a data folder of its own, as on another host."""
        elsewhere = {"PREDPREY_DATA_DIR": tempfile.mkdtemp(dir=self.folder)}
        return self._start(Process, "worker", "--threads", threads, environment=elsewhere)

    def command(self, *arguments, check=True, wrapper=()):
        done = subprocess.run(
            [*wrapper, *MANAGE, *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def python(self, code):
        """What Python code prints when it is run in `predprey shell`."""
        return self.command("shell", "--no-imports", "--command", code).stdout.strip()

    def submit(self, config):
        """The id of a new experiment."""
        path = self.folder / "submitted.toml"
        path.write_text(to_toml(config))
        return int(self.command("submit", path).stdout)

    def status(self, experiment_id):
        return json.loads(self.command("status", experiment_id, "--json").stdout)

    def _start(self, kind, *arguments, environment=None):
        process = kind(
            [*MANAGE, *map(str, arguments)], self.folder, env=self.environment | (environment or {})
        )
        self._started.append(process)
        return process


def messages(socket, kind, seconds=90):
    """The data of each message of one type that a socket receives."""
    while True:
        message = json.loads(socket.recv(seconds))
        if message["type"] == kind:
            yield message["data"]


def wait_until_finished(server, experiment_id):
    """The experiment's last snapshot."""
    with server.socket(f"/experiments/{experiment_id}/") as socket:
        last = next(
            now for now in messages(socket, "experiment") if now["state"] not in ("queued", "running")
        )
    assert last["state"] == "finished", server.output
    return last
