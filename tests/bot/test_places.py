"""Where a thing is typed decides who reads it."""

import pytest

from dantian.bot.reply import Reply
from tests.bot.room import awaited, ids_in, room, said, text_of

ATTACK = 'qi attack "Warden Shi" "Cinder Volley" "Lan Yue" --seed 1'


@pytest.fixture
def gm(start):
    return start("qi")


def private_places(r, who):
    """Ways to give a command in a direct message, a closed channel and a private thread."""
    closed = r.closed_channel(r.gm, r.ann)
    places = closed, r.thread(closed), r.thread(private=True, members=[r.ann])
    in_server = [lambda name, at=at, **given: who.slash(at, name, **given) for at in places]
    return [who.user.slash, *in_server]


@awaited
async def test_what_a_player_types_in_private_reaches_the_gm_alone(gm):
    async with room(gm.path) as r:
        for number, slash in enumerate(private_places(r, r.ann), 11):
            reply = said(await slash("note", text=f"I steal {number} coins."))
            assert f"{number} coins" in reply
            assert "Only you and the GM" in reply
            assert f"{number} coins" in r.inbox(r.gm)[-1].content
            assert "Lan Yue" in r.inbox(r.gm)[-1].content
            assert f"Result: {number}" in said(await slash("roll", expression=f"{number}d1"))
            assert f"Result: {number}" in r.inbox(r.gm)[-1].content
            assert "not played" in said(await slash("do", action="check Lan sword"))
        assert (len(r.log()), len(r.public()), len(r.inbox(r.ben))) == (8, 1, 1)
        assert "coins" in await r.slash(r.ann, "log")
        assert await r.slash(r.ben, "log") == "Nothing has been logged."
        assert gm("post --draft")["entries"] == []


@awaited
async def test_what_the_gm_types_in_private_is_a_secret(gm):
    async with room(gm.path) as r:
        for slash in private_places(r, r.gm):
            assert "so it is a secret" in said(await slash("note", text="Bo is the thief."))
            assert "Result: 4" in said(await slash("roll", expression="4d1"))
            assert "Lan Yue" in said(await slash("do", action="check Lan sword"))
        await r.gm.user.slash("note", text="Trust no one.", to="Lan")
        assert "Trust no one." in r.inbox(r.ann)[-1].content
        assert (len(r.public()), len(r.inbox(r.ann)), len(r.inbox(r.ben))) == (1, 2, 1)


@awaited
async def test_the_only_players_private_roll_is_in_no_post_until_the_gm_says(start):
    gm = start("plain")
    async with room(gm.path) as r:
        reply = await r.slash(r.ann, "roll", expression="7d1 + @{Asha.counters.wits}", secret=True)
        assert "Total 9" in reply
        gm("amend --note Sly.")
        await r.wait()
        assert "was amended" in r.inbox(r.ann)[-1].content
        assert (len(r.public()), gm("post --draft")["entries"]) == (1, [])
        gm("amend --without secret")
        await r.wait()
        assert "Total 9" in r.public()[-1].content


@awaited
async def test_only_those_who_see_the_channel_read_the_game(gm):
    async with room(gm.path, seated=False) as r:
        lobby, r.channel = r.channel, r.closed_channel(r.gm, r.ann, r.stranger)
        await r.seat_everyone()
        outsider = r.guild.add_member(r.env.create_user("out"))
        for who in (outsider, r.ben):
            for name, given in {"sheet": {"name": "Lan"}, "board": {}, "log": {}}.items():
                assert "Only those who can see" in said(await who.slash(lobby, name, **given))
            assert await who.autocomplete(lobby, "sheet", "name", "") == []
        assert "Only those who can see" in said(await r.ben.user.slash("board"))
        assert "Lan Yue" in said(await r.stranger.slash(lobby, "sheet", name="Lan"))
        assert "Lan Yue" in said(await r.ann.user.slash("sheet"))
        assert "Only the GM" in said(await r.ann.slash(lobby, "sheet", share=True))
        await r.ann.slash(lobby, "roll", expression="d6")
        assert r.public(lobby) == []


@awaited
async def test_a_game_in_a_private_thread_is_its_members(gm):
    async with room(gm.path, seated=False) as r:
        lobby, r.channel = r.channel, r.thread(private=True, members=[r.ann, r.env.bot.user])
        await r.seat_everyone()
        assert "Lan Yue" in said(await r.ann.slash(lobby, "sheet"))
        assert "Only those who can see" in said(await r.stranger.slash(lobby, "board"))


@awaited
async def test_a_roll_appears_where_it_was_typed(gm):
    async with room(gm.path) as r:
        for side in (r.thread(), r.guild.create_text_channel("dice")):
            gm("note Dawn.")
            assert said(await r.ann.slash(side, "roll", expression="4d1")) == ""
            [told] = r.public(side)
            assert "Result: 4" in told.content
            assert "Read as" in said(await r.ben.click(told, label="Workings"))
        assert text_of(r.public()[1:]).split() == ["Dawn.", "Dawn."]
        assert len(gm("post --draft")["entries"]) == 4


@awaited
async def test_a_threads_question_is_put_and_answered_there(gm):
    async with room(gm.path) as r:
        await r.gm.slash(side := r.thread(), "do", action=ATTACK)
        asked = r.public(side)[-1]
        assert [user.id for user in asked.mentions] == [r.ann.id]
        await r.answer(r.ann, asked)
        assert r.public(side)[-1].id > asked.id
        assert len(r.public()) == 1


@pytest.mark.parametrize(("status", "in_thread"), [(500, True), (403, False)])
@awaited
async def test_a_thread_that_fails_is_waited_for_unless_it_is_closed(gm, status, in_thread):
    async with room(gm.path) as r:
        side = r.thread()
        r.env.inject_error("POST", f"/channels/{side.id}/messages", status=status)
        await r.ann.slash(side, "roll", expression="4d1")
        await r.restart()
        await r.wait()
        assert ("Result: 4" in text_of(r.public(side))) == in_thread
        assert ("Result: 4" in text_of(r.public())) != in_thread


@pytest.mark.parametrize("status", [400, 500])
@awaited
async def test_an_archived_thread_stops_no_other_clean_up(gm, status):
    async with room(gm.path) as r:
        await r.gm.slash(side := r.thread(), "do", action=ATTACK)
        path = f"/channels/{side.id}/messages/*"
        r.env.inject_error("PATCH", path, status=status, code=50083, times=None)
        await r.slash(r.gm, "do", action="cancel")
        await r.slash(r.gm, "do", action=ATTACK)
        asked = r.asked(r.ann)
        await r.slash(r.gm, "do", action="cancel")
        assert [ids_in(m) for m in r.public() if m.id == asked.id] == [[]]


@awaited
async def test_a_whisper_that_arrives_during_a_shared_look_is_kept(gm, monkeypatch):
    async with room(gm.path) as r:
        send_here = Reply.send_here

        async def meanwhile(reply, texts):
            gm("note 'Bo has the key.' --to Lan")
            await r.env.bot.courier.deliver()
            await send_here(reply, texts)

        monkeypatch.setattr(Reply, "send_here", meanwhile)
        await r.slash(r.ann, "odds", of="d4 vs 4", share=True)
        assert text_of(r.seen_by(r.ann)).count("Bo has the key.") == 1
