"""Refusing an oversized request at the door. Django stores a whole body before any of its checks run."""

from django.template.defaultfilters import filesizeformat

from experiments import limits
from experiments.access.sockets import Application, Receive, Scope, Send, is_signed_in


def size_limited(application: Application) -> Application:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        length, limit = int(headers.get(b"content-length", 0)), limits.MAX_FORM_BYTES
        is_upload = headers.get(b"content-type", b"").startswith(b"multipart/")
        if length > limit and is_upload and await is_signed_in(scope):
            limit = limits.MAX_UPLOAD_BYTES
        if b"transfer-encoding" in headers:
            await _refuse(send, 411, "A request must state its length.")
        elif length > limit:
            await _refuse(send, 413, f"That is too large: at most {filesizeformat(limit)} can be sent.")
        else:
            await application(scope, receive, send)

    return limited


async def _refuse(send: Send, status: int, reason: str) -> None:
    headers = [(b"content-type", b"text/plain; charset=utf-8")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": reason.encode()})
