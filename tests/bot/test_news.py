"""What the channel is told when the log changes behind a message, or Discord fails."""

from contextlib import contextmanager
from unittest import mock

import discord
import pytest

from tests.bot.room import awaited, ids_in, room, text_of

ATTACK = 'qi attack "Warden Shi" "Cinder Volley" "Lan Yue" --seed 1'
LONG = [f"{word} " * 250 for word in ("alpha", "gamma", "omega")]


@pytest.fixture
def gm(start):
    return start("qi")


@contextmanager
def outage(after=0):
    """Discord takes some more messages for channels and inboxes, and then none."""
    send, allowed = discord.abc.Messageable.send, iter(range(after))

    async def failing(*args, **parts):
        if next(allowed, None) is None:
            raise OSError
        return await send(*args, **parts)

    with mock.patch.object(discord.abc.Messageable, "send", failing):
        yield


def last_words(messages):
    return [message.content.split()[-1] for message in messages]


@pytest.mark.parametrize(
    "spoiler",
    ["note 'A traitor!'", "note 'A traitor!' --to Lan", "roll 'd20 # A traitor!'"],
)
@awaited
async def test_what_is_undone_in_an_outage_is_never_sent(gm, spoiler):
    async with room(gm.path) as r:
        with outage():
            for line in ("note Dawn.", spoiler, "undo", "note Dusk."):
                gm(line)
                await r.wait()
        await r.restart()
        await r.wait()
        assert text_of(r.public()[1:]).split() == ["Dawn.", "Dusk."]
        assert len(r.inbox(r.ann)) == 1


@awaited
async def test_an_alias_reaches_what_is_queued(gm):
    async with room(gm.path) as r:
        with outage():
            await r.slash(r.gm, "note", text="Warden Shi bows.")
        await r.slash(r.gm, "do", action="set Warden 'alias=A grey monk'")
        assert text_of(r.public()[1:]) == "A grey monk bows."


@awaited
async def test_a_whisper_for_an_empty_seat_waits_and_can_be_undone(gm):
    async with room(gm.path) as r:
        with outage():
            for text in ("Trust Bo.", "A traitor!"):
                await r.slash(r.gm, "note", text=text, to="Lan")
            await r.slash(r.gm, "seat take", character="Lan")
        await r.slash(r.gm, "undo")
        await r.slash(r.gm, "seat give", character="Lan", member=r.stranger)
        assert "Trust Bo." in text_of(r.inbox(r.stranger))
        assert "traitor" not in text_of(r.inbox(r.stranger))


@pytest.mark.parametrize(
    ("undos", "told"),
    [(0, ["alpha", "gamma", "omega"]), (1, ["alpha", "gamma"]), (3, ["alpha", "stands."])],
)
@awaited
async def test_news_that_is_cut_short_goes_on_as_it_now_stands(gm, undos, told):
    async with room(gm.path) as r:
        for text in LONG:
            gm("note", text)
        with outage(after=1):
            await r.wait()
        for _ in range(undos):
            gm("undo")
        gm("note --secret Plots.")
        await r.wait(2)
        assert last_words(r.public()[1:]) == told


@awaited
async def test_an_update_that_is_cut_short_is_not_marked_and_goes_on(gm):
    for text in LONG:
        gm("note", text)
    async with room(gm.path) as r:
        with outage(after=1):
            assert "1 of 3 messages arrived" in await r.slash(r.gm, "post")
        assert len(gm("post --draft")["entries"]) == 3
        assert "Posted" in await r.slash(r.gm, "post")
        assert last_words(r.public()[1:]) == ["alpha", "gamma", "omega"]


@awaited
async def test_an_undo_or_a_redo_shows_the_result_that_then_stands(gm):
    async with room(gm.path) as r:
        steps = {"roll d20 --dice 3": 3, "amend --dice 17": 17, "undo": 3, "redo": 17}
        for line, total in steps.items():
            gm(line)
            await r.wait()
            assert f"Dice rolled: {total}." in r.public()[-1].content
        assert '"d20" was amended.' in r.public()[-1].content


@pytest.mark.parametrize(
    ("ending", "secret"), [("answer auto", ""), ("cancel", "--secret"), ("undo", "")]
)
@awaited
async def test_a_question_that_ends_elsewhere_loses_its_buttons(gm, ending, secret):
    async with room(gm.path) as r:
        gm.pending(f"{ATTACK} {secret}")
        await r.wait()
        asked = r.asked(r.ann)
        gm.run(ending)
        await r.restart()
        await r.wait()
        assert [ids_in(m) for m in r.seen_by(r.ann) if m.id == asked.id] == [[]]


@awaited
async def test_a_question_moves_with_its_seat_and_a_deleted_one_holds_up_nothing(gm):
    async with room(gm.path) as r:
        gm.pending(ATTACK)
        await r.wait()
        first = r.asked(r.ann)
        await r.slash(r.gm, "seat give", character="Lan", member=r.stranger)
        assert [ids_in(m) for m in r.public() if m.id == first.id] == [[]]
        assert [user.id for user in r.asked(r.ann).mentions] == [r.stranger.id]
        r.env.inject_error("PATCH", "/channels/*/messages/*", status=404, times=None)
        await r.slash(r.gm, "do", action="cancel")
        tries = len(r.env.http_requests)
        await r.slash(r.gm, "note", text="Dawn.")
        assert "PATCH" not in [request.method for request in r.env.http_requests[tries:]]


@awaited
async def test_a_player_is_named_once(gm):
    async with room(gm.path) as r:
        for action in ((await r.suggested(r.ann, "check sword"))[0], "roll d6"):
            await r.slash(r.ann, "do", action=action)
            assert r.public()[-1].content.count("Lan Yue") == 1
