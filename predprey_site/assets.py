"""An address for the static files that changes whenever one of them does, so browsers can keep them for good."""

import hashlib
from pathlib import Path

import frontend


def static_url() -> str:
    files = sorted((Path(frontend.__file__).parent / "static").rglob("*.*"))
    digest = hashlib.sha256(b"".join(file.name.encode() + file.read_bytes() for file in files))
    return f"/static/{digest.hexdigest()[:12]}/"
