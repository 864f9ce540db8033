"""A simulated Discord server with the bot, a GM, two players and a stranger. Nothing connects."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from functools import wraps

import simcord
from discord import PermissionOverwrite

from dantian.bot import make_bot
from dantian.bot.courier import LOOK_EVERY
from dantian.render.posts import length
from dantian.seat import Campaign


def awaited(test):
    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def bot_for(path, apart=False):
    bot = make_bot(path)
    if not apart:
        bot.host.thinking = lambda seat: seat
    return bot


class Room:
    def __init__(self, env, path):
        self.env, self.path = env, path
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        people = (self.guild.add_member(env.create_user(n)) for n in ("gm", "ann", "ben", "sam"))
        self.gm, self.ann, self.ben, self.stranger = self.people = [*people]
        with Campaign.open(path) as campaign:
            self.characters = [each.name for each in campaign.seat().roster() if each.player][:2]

    async def seat_everyone(self):
        await self.slash(self.gm, "seat claim", code=self.env.bot.code)
        for member, character in zip((self.ann, self.ben), self.characters, strict=False):
            await self.slash(self.gm, "seat give", character=character, member=member)

    async def slash(self, who, command, /, **options):
        """Give a command, and get the text of its private reply."""
        return said(await who.slash(self.channel, command, **options))

    async def suggested(self, who, typed, command="do", option="action", **filled):
        choices = await who.autocomplete(self.channel, command, option, typed, **filled)
        return [choice["value"] for choice in choices]

    def thread(self, parent=None, *, private=False, members=()):
        """A new thread, under the game's channel unless another is given."""
        parent, kind = parent or self.channel, 12 if private else 11
        made = self.env.backend.create_thread(parent.id, "aside", self.gm.id, type=kind)
        made.thread_members |= dict.fromkeys(
            (who.id for who in members), self.env.backend.now_iso()
        )
        return parent.threads[-1]

    def closed_channel(self, *members):
        """A new channel that only these members and the bot can see."""
        rules = dict.fromkeys([*members, self.env.bot.user], PermissionOverwrite(view_channel=True))
        rules[self.guild.default_role] = PermissionOverwrite(view_channel=False)
        return self.guild.create_text_channel("closed", overwrites=rules)

    async def wait(self, looks=1):
        await self.env.advance_time(LOOK_EVERY * looks)

    async def restart(self):
        await self.env.restart_bot(bot_for(self.path))

    def public(self, place=None):
        history = (place or self.channel).history(viewer=self.guild.owner)
        return [message for message in history if not message.is_system()]

    def inbox(self, who):
        return who.user.dm_channel.history()

    def seen_by(self, who):
        return sorted([*self.channel.history(viewer=who), *self.inbox(who)], key=lambda m: m.id)

    def log(self):
        with Campaign.open(self.path) as campaign:
            return campaign.seat().log(None).entries

    def waiting(self):
        with Campaign.open(self.path) as campaign:
            return campaign.seat().waiting()

    def asked(self, who, id=None):
        """The newest message that someone can see with the controls of a question."""
        id = id or self.waiting()[-1].question.id
        seen = reversed(self.seen_by(who))
        return next(m for m in seen if any(each.split()[1:2] == [id] for each in ids_in(m)))

    async def answer(self, who, message):
        """Give the first answer that a question's controls allow."""
        first, *_ = ids_in(message)
        presser = who.user if message.guild is None else who
        if hasattr(message.components[0].children[0], "options"):
            return await presser.select(message, ["0"], custom_id=first)
        shown = await presser.click(message, custom_id=first)
        if first.startswith("open"):
            return await self.answer(who, self.asked(who, first.split()[1]))
        if not shown.modal:
            return shown
        fields = shown.modal["components"]
        number = re.search(r"\d+", fields[0]["description"])
        blank = {field["component"]["custom_id"]: "" for field in fields}
        return await presser.submit_modal(shown, blank | {"0": number[0] if number else "so be it"})


def ids_in(message):
    return [item.custom_id for row in message.components for item in row.children]


def said(result):
    messages = {m.id: m for m in (result.response, *result.followups) if m}.values()
    return "\n".join(message.content for message in messages if message.ephemeral)


def text_of(messages):
    return "\n".join(message.content for message in messages)


@asynccontextmanager
async def room(path, *, seated=True, apart=False):
    async with simcord.run(bot_for(path, apart), settle_timeout=60) as env:
        made = Room(env, path)
        if seated:
            await made.seat_everyone()
        yield made
        for request in env.http_requests:
            check_limits(request.json)


_MOST = {"content": 2000, "custom_id": 100, "placeholder": 100, "description": 100, "title": 45}


def check_limits(sent):
    """Discord's documented limits, on anything that the bot sends."""
    if isinstance(sent, list):
        for part in sent:
            check_limits(part)
    if not isinstance(sent, dict):
        return
    most = _MOST | {"label": {2: 80, 18: 45}.get(sent.get("type"), 100), "value": 100}
    most |= {"name": 100 if "value" in sent else 32}
    for key in most.keys() & sent.keys():
        assert sent[key] is None or 0 < length(sent[key]) <= most[key], (key, sent)
    for key, count in {"components": 5, "options": 25, "choices": 25}.items():
        assert len(sent.get(key) or ()) <= count, (key, sent)
    if "default_member_permissions" in sent:
        assert len(json.dumps(sent)) <= 8000
        required = [option.get("required", False) for option in sent["options"]]
        assert required == sorted(required, reverse=True)
    if sent.get("content"):
        assert sent["allowed_mentions"]["parse"] == [], sent
    check_limits(list(sent.values()))
