"""Sends a post to a Discord channel's webhook. Its address is a password, so no message has it."""

import json
import os
from collections.abc import Mapping
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from importlib.metadata import version
from ssl import SSLCertVerificationError
from time import sleep
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec

from dantian.cli.context import Context
from dantian.engine import Line
from dantian.errors import Invalid, Refused
from dantian.numbers import counted
from dantian.render.dialects import DIALECTS
from dantian.render.posts import as_posts
from dantian.render.words import one_line
from dantian.seat.chat.room import UNTRUSTED, Chat, cut_short
from dantian.seat.posts.update import PostView

ADDRESS = "DANTIAN_WEBHOOK"
PATIENCE = 20
"""Seconds to wait for an answer."""
_LONGEST_PAUSE, _MOST_TRIES = 60, 6
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
# Discord requires this form, with an address. dantian has none, so it gives a reserved one.
_AGENT = f"DiscordBot (https://dantian.invalid, {version('dantian')})"
_HEADERS = {"Content-Type": "application/json", "User-Agent": _AGENT}
_NEEDS_THREAD, _NO_THREAD = 220001, 10003
"""Discord's codes for a forum's webhook with no thread, and with an unknown one."""
_MOST_READ = 10_000


class Undelivered(Refused):
    pass


class _Reason(msgspec.Struct):
    """Why Discord refused."""

    code: int = 0
    message: str = ""


def send_update(context: Context, chat: Chat, update: PostView, address: str) -> None:
    """Returns only once all of it has arrived."""
    values = context.values
    others = [f"--{key.rstrip('_')}" for key in ("draft", "gm", "as_", "into") if values[key]]
    if context.format not in ("text", "json", "discord"):
        others.append(f"--format {context.format}")
    if others:
        raise Invalid(f"A webhook is sent the players' update at once. Leave out {others[0]}.")
    webhook, most = Webhook(address), DIALECTS["discord"].limit
    limit = min(values["limit"] or most, most)
    posts = [] if update.empty else as_posts(update.blocks(), "discord", limit, full=values["full"])
    before = chat.arrived(posts, webhook.address)
    for sent in range(before, len(posts)):
        try:
            webhook.send(posts[sent])
        except Undelivered as error:
            raise Undelivered(f"{error.cause} {cut_short(sent, len(posts))}") from None
        chat.note_arrived(posts[: sent + 1], webhook.address)
    chat.note_arrived([], webhook.address)
    now = len(posts) - before
    told = f"Sent {counted(now, 'message')}." if posts else "There is nothing new to send."
    if before:
        told += f" {before} had arrived before."
    context.print(lambda: [Line(told)], lambda: {"sent": now})


class Webhook:
    def __init__(self, address: str = "") -> None:
        """With no address, it is the one in the environment."""
        if not (address := (address or os.environ.get(ADDRESS, "")).strip(" \t\r\n\"'")):
            raise Invalid(
                "There is no webhook to send to. Copy its address from the channel's settings in"
                f" Discord, under Integrations, into the environment variable {ADDRESS}."
            )
        wrong = Invalid("That is not a webhook's address, which starts with https://.")
        try:
            parts = urlsplit(address)
            self._host, self._port = parts.hostname or "", parts.port
        except ValueError:
            raise wrong from None
        self._secure = parts.scheme == "https"
        local = parts.scheme == "http" and self._host in _LOOPBACK
        plain = all("!" <= letter <= "~" for letter in address)
        if not (self._host and plain and (self._secure or local)):
            raise wrong
        # Without `wait`, Discord says yes before it has saved the message.
        self._path = f"{parts.path}?{urlencode(dict(parse_qsl(parts.query), wait='true'))}"
        self._key = parts.path.rstrip("/").rpartition("/")[2] or address
        self.address, self._pause = address, 0.0

    def send(self, message: str) -> None:
        """Wait out any pause that Discord asked for, then send. Returns once it has arrived."""
        pause = self._pause
        for _ in range(_MOST_TRIES):
            if pause > _LONGEST_PAUSE:
                raise Undelivered(f"Discord asks for a pause of {pause:.0f} seconds.")
            sleep(pause)
            status, headers, body = self._request(message)
            if 200 <= status < 300:
                spent = headers.get("x-ratelimit-remaining") == "0"
                self._pause = _seconds(headers.get("x-ratelimit-reset-after")) if spent else 0
                return
            # Any other failure may have come after the message was saved, so it is not repeated.
            if status != HTTPStatus.TOO_MANY_REQUESTS:
                raise Undelivered(self._refusal(status, body))
            pause = _seconds(headers.get("retry-after"))
        raise Undelivered("Discord keeps asking for a pause.")

    def _refusal(self, status: int, body: bytes) -> str:
        reason = _Reason()
        with suppress(msgspec.DecodeError, UnicodeError):
            reason = msgspec.json.decode(body, type=_Reason)
        words = one_line(reason.message.replace(self._key, "…"))[:200].strip(". ")
        told = f"Discord answered with error {status}" + (f": {words}." if words else ".")
        if reason.code == _NEEDS_THREAD:
            return (
                f"{told} Open the forum's post that the update belongs in, copy its link, and put"
                " the link's last number at the end of the webhook's address, as ?thread_id=NUMBER."
            )
        if reason.code == _NO_THREAD:
            return f"{told} Check the thread_id in the webhook's address."
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
            return "Discord knows no such webhook. Copy its address again."
        return told

    def _request(self, message: str) -> tuple[int, Mapping[str, str], bytes]:
        body = json.dumps({"content": message, "allowed_mentions": {"parse": []}})
        kind = HTTPSConnection if self._secure else HTTPConnection
        try:
            with closing(kind(self._host, self._port, timeout=PATIENCE)) as connection:
                connection.request("POST", self._path, body.encode(), _HEADERS)
                response = connection.getresponse()
                headers = {name.lower(): value for name, value in response.getheaders()}
                why = response.read(_MOST_READ) if response.status >= 400 else b""
                return response.status, headers, why
        except SSLCertVerificationError:
            raise Undelivered(f"{UNTRUSTED}.") from None
        except TimeoutError:
            raise Undelivered("Discord did not answer, and may have one message more.") from None
        except (OSError, HTTPException, UnicodeError):
            raise Undelivered("The connection to Discord failed.") from None


def _seconds(header: str | None) -> float:
    try:
        return max(0.0, float(header or ""))
    except ValueError:
        return 1
