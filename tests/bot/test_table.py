"""Seats, questions, secrets and failures, as the members of a server meet them."""

import asyncio
import threading
from importlib import metadata

import discord
import pytest
import simcord

from dantian.bot import Bot, controls
from dantian.cli import discord as command
from dantian.commands.grammar import joined
from dantian.commands.script import split
from dantian.seat.log.entries import QuestionView
from dantian.seat.overview import WaitingView
from tests.bot import bazaar
from tests.bot.room import Room, awaited, check_limits, ids_in, room, said, text_of

ATTACK = 'qi attack "Warden Shi" "Cinder Volley" "Lan Yue" --seed 1'
CHANNEL = "/channels/*/messages"
DEFERRED = 5


@pytest.fixture
def gm(start):
    """At the keyboard, beside the bot."""
    return start("qi")


@awaited
async def test_only_the_code_makes_a_gm_and_only_once(gm):
    gm("note", "Long ago.")
    async with room(gm.path, seated=False) as r:
        code = r.env.bot.code
        assert "not the code" in await r.slash(r.stranger, "seat claim", code="é123")
        assert "no GM yet" in await r.slash(r.ann, "seat give", character="Lan", member=r.ann)
        assert "no GM yet" in await r.slash(r.stranger, "sheet", name="Lan")
        assert await r.suggested(r.stranger, "", "sheet", "name") == []
        assert "Lan Yue: the GM" in await r.slash(r.gm, "seat claim", code=f" {code.upper()}")
        assert "not the code" in await r.slash(r.stranger, "seat claim", code=code)
        await r.wait()
        assert "Long ago" not in text_of(r.public())
        assert r.env.bot.intents == discord.Intents(guilds=True)


@awaited
async def test_a_reader_changes_nothing_and_a_player_only_their_own(gm):
    async with room(gm.path) as r:
        assert "Total 5" in await r.slash(r.stranger, "roll", expression="2d1+3")
        assert "reader" in await r.slash(r.stranger, "note", text="I win.")
        assert "only for Lan Yue" in await r.slash(r.ann, "do", action="check 'Bo Tiexin'")
        for who in (r.ann, r.stranger):
            for name in ("undo", "redo", "post", "seat here", "seat list"):
                assert "Only the GM" in await r.slash(who, name)
            assert "Only the GM" in await r.slash(who, "seat take", character="Bo")
        assert "Only the GM" in await r.slash(r.ann, "do", action="roll d20 --dice 20")
        assert "with a seat" in await r.slash(r.stranger, "board", share=True)
        assert (r.log(), len(r.public())) == ([], 1)
        elsewhere = r.env.create_guild("Another")
        outsider = elsewhere.add_member(r.env.create_user("out"))
        asked = await outsider.slash(elsewhere.create_text_channel("a"), "sheet", name="Lan")
        assert said(asked) == "Ask in the server where this game is played."


@awaited
async def test_a_seat_outlives_a_restart_and_a_rename_but_not_its_character(gm):
    async def plays(who):
        before = len(r.log())
        await r.slash(who, "roll", expression="d6")
        return r.log()[-1].by if len(r.log()) > before else None

    async with room(gm.path) as r:
        gm("set 'Lan Yue' name=Heron")
        await r.restart()
        assert await plays(r.ann) == "Heron"
        await r.slash(r.gm, "seat give", character="Heron", member=r.ben)
        assert (await plays(r.ann), await plays(r.ben)) == (None, "Heron")
        await r.slash(r.gm, "seat take", character="Heron")
        assert await plays(r.ben) is None
        assert {r.inbox(who)[-1].content for who in (r.ann, r.ben)} == {"You no longer play Heron."}
        await r.slash(r.gm, "seat give", character="Bo", member=r.ben)
        gm("remove 'Bo Tiexin'")
        gm("undo")
        assert await plays(r.ben) is None
        refusal = await r.slash(r.gm, "seat give", character="Warden", member=r.ben)
        assert "not a player's" in refusal


@awaited
async def test_play_elsewhere_reaches_the_channel_once_and_takes_nothing_from_the_post(gm):
    async with room(gm.path) as r:
        gm("roll 2d6+1 --dice 3,4")
        await r.wait(2)
        await r.restart()
        await r.wait()
        [_, told] = r.public()
        assert "Total 8" in told.content
        assert "Read as" not in told.content
        assert "Read as" in said(await r.stranger.click(told, label="Workings"))
        assert "Posted" in await r.slash(r.gm, "post")
        assert "Total 8" in r.public()[-1].content
        assert gm("post --draft")["entries"] == []
        assert "Taken back" in await r.slash(r.gm, "undo")
        assert "was undone" in r.public()[-1].content


@awaited
async def test_a_question_is_its_owners_once_even_days_and_a_restart_later(gm):
    async with room(gm.path) as r:
        option = gm.pending(ATTACK)["options"][0]
        await r.wait()
        asked = r.asked(r.stranger)
        assert [user.id for m in r.public()[1:] for user in m.mentions] == [r.ann.id]
        r.env.backend.advance_clock(5 * 86400)
        await r.restart()
        await r.wait()
        assert r.public()[-1].id == asked.id
        for other in (r.ben, r.stranger, r.gm):
            assert "That question is for" in said(await other.click(asked, label=option))
        await r.slash(r.ann, "board")
        again = r.asked(r.ann)
        assert len(r.log()) == 1
        await r.ann.click(asked, label=option)
        assert r.log()[1].by == "Lan Yue"
        assert ids_in(next(m for m in r.public() if m.id == asked.id)) == []
        assert "no longer waiting" in said(await r.ann.click(again, label=option))
        assert len(r.log()) == 2
        await r.slash(r.gm, "undo")
        assert r.asked(r.stranger).id > again.id


@awaited
async def test_a_secret_question_and_a_whisper_go_by_direct_message(gm):
    async with room(gm.path) as r:
        gm.pending(f"{ATTACK} --secret")
        await r.slash(r.gm, "note", text="Bo has the key.", to="Lan Yue")
        assert "Result: 4" in await r.slash(r.gm, "roll", expression="4d1", secret=True)
        assert "Bo has the key." in text_of(r.inbox(r.ann))
        await r.answer(r.ann, r.asked(r.ann))
        assert r.log()[-1].by == "Lan Yue"
        assert "Warden Shi" in text_of(r.inbox(r.gm))
        assert (len(r.public()), len(r.inbox(r.ben))) == (1, 1)


@awaited
async def test_a_closed_inbox_holds_up_no_one_and_loses_nothing(gm):
    async with room(gm.path) as r:
        inbox = f"/channels/{r.ann.user.dm_channel.id}/messages"
        r.env.inject_error("POST", inbox, status=403, code=50007, times=None)
        assert "no direct" in await r.slash(r.gm, "seat give", character="Lan", member=r.ann)
        await r.slash(r.gm, "note", text="Bo has the key.", to="Lan Yue")
        await r.slash(r.ben, "roll", expression="4d1")
        assert "Result: 4" in r.public()[-1].content
        assert "Bo has the key." in await r.slash(r.ann, "sheet")
        assert "Bo has the key." not in await r.slash(r.ann, "sheet")


@awaited
async def test_a_roll_that_discord_lost_is_delivered_later_and_not_rolled_again(gm):
    async with room(gm.path) as r:
        r.env.inject_error("POST", CHANNEL, times=2)
        reply = await r.slash(r.ann, "roll", expression="d1000000")
        total = f"{r.log()[0].result['total']}"
        assert total in reply.replace(",", "")
        assert "It is saved" in reply
        await r.restart()
        assert len(r.public()) == 1
        await r.wait(16)
        assert [total in m.content.replace(",", "") for m in r.public()] == [False, True]
        assert len(r.log()) == 1


@pytest.mark.parametrize("acknowledged", [True, False])
@awaited
async def test_a_retried_interaction_rolls_once(gm, monkeypatch, acknowledged):
    async def defer(*_, **__):
        pass

    async with room(gm.path) as r:
        parsers = r.env.bot._connection.parsers
        parse = parsers["INTERACTION_CREATE"]
        monkeypatch.setitem(parsers, "INTERACTION_CREATE", lambda data: [parse(data), parse(data)])
        if not acknowledged:
            monkeypatch.setattr(discord.InteractionResponse, "defer", defer)
        tries, play = [], r.env.bot.play
        monkeypatch.setattr(r.env.bot, "play", lambda *args: tries.append(1) or play(*args))
        await r.slash(r.ann, "roll", expression="d20")
        assert (len(tries), len(r.log()), len(r.public())) == (2 - acknowledged, 1, 2)


@awaited
async def test_slow_work_is_deferred_and_leaves_the_loop_free(gm):
    loop = asyncio.get_running_loop()

    def slowly(question):
        assert r.env.http_requests[-1].json["type"] == DEFERRED
        turned = threading.Event()
        loop.call_soon_threadsafe(turned.set)
        assert turned.wait(30)
        return question()

    async with room(gm.path) as r:
        r.env.bot.host.thinking = lambda seat: seat.computing_with(slowly)
        asked = await r.ann.slash(r.channel, "odds", of="check 'Lan Yue' sword --dr 4")
        assert "*(odds)*" in said(asked)


@awaited
async def test_odds_are_worked_out_in_another_process(gm):
    async with room(gm.path, apart=True) as r:
        await r.slash(r.ann, "odds", of="d4 vs 4", share=True)
        assert "25.00%" in r.public()[-1].content
        assert r.log() == []


@awaited
async def test_simulated_odds_are_drafted_and_then_replaced(gm, monkeypatch):
    monkeypatch.setattr("dantian.engine.steps._SECONDS", (-1.0,))
    monkeypatch.setattr("dantian.bot.commands.looking._MOST_STEPS", 3)
    wide = "200d1000!kh100 * 200d1000!kl100"
    async with room(gm.path) as r:
        told = await r.slash(r.ann, "odds", of=wide)
        assert "Simulated with 4 trials" in told
        await r.slash(r.ann, "odds", of=wide, share=True)
        assert "Simulated with 4 trials" in "".join(m.content for m in r.public())
        assert not any("Refining" in message.content for message in r.seen_by(r.ann))


@awaited
async def test_what_members_type_stays_text_and_within_the_limits(gm):
    name = f"@everyone **{'🐉' * 60}**"
    gm("set 'Lan Yue'", f"name={name}")
    async with room(gm.path) as r:
        await r.slash(r.ann, "note", text=f"@everyone <@{r.ben.id}> {'*🐉' * 900}")
        await r.slash(r.ann, "roll", expression="1000d100")
        await r.slash(r.ann, "sheet", share=True)
        assert [m for m in r.public()[1:] if m.mentions or m.mention_everyone] == []
        move, *_ = await r.suggested(r.ann, "check sword")
        await r.slash(r.ann, "do", action=move)
        assert r.log()[-1].action == "qi.check"


@awaited
async def test_suggestions_follow_the_typing(start):
    async with room(start("unending").path) as r:

        async def first(typed):
            return (await r.suggested(r.ann, typed))[0]

        assert await first("surv") == 'check "Lan Yue" Survival'
        assert await first("check ") == 'check "Lan Yue"'
        assert await first("check “Lan Y") == 'check "Lan Yue"'
        assert await first('check "Lan Y') == 'check "Lan Yue"'
        assert await first("cycle 'Lan Yue' --at 'Cold K") == 'cycle "Lan Yue" --at "Cold Kiln"'
        assert "cycle Lan --aspect" in await r.suggested(r.ann, "cycle Lan --asp")
        assert await r.suggested(r.ann, "check Lan Cycling --sec") == []
        assert await r.suggested(r.gm, "roll d6 --sec") == ["roll d6 --secret"]
        assert await r.suggested(r.stranger, "") == []
        await r.slash(r.gm, "do", action='set "Lan Yue" "name=Mei O\'Hara"')
        assert await first("surv") == 'check "Mei O\'Hara" Survival'


@pytest.mark.parametrize(
    "word", ["", "a", "O'Hara", "'a'", 'a "b"', "a\\ b\\", "a\\", "“a”", "‘a’", "#"]
)
def test_a_suggested_word_is_read_back_whole(word):
    assert split(joined(["note", word, "x"]), comments=False) == ["note", word, "x"]


@awaited
async def test_a_refusal_says_how_to_go_on(start):
    async with room(start("unending").path) as r:
        for line in ("check Lan Yue Survival", "check Survival", "check --help"):
            assert "Type it as check ARTIST SKILL," in await r.slash(r.ann, "do", action=line)
        assert "Type it as" not in await r.slash(r.ann, "do", action="check Lan Survivle")
        assert (await r.slash(r.ann, "roll", expression="d6 + `")).endswith("d6 + '\n     ^\n```")
        assert "can give you a character" in await r.slash(r.stranger, "note", text="Hello.")
        assert "Only the GM" in await r.slash(r.ann, "do", action="check Lan Survival --secret")
        assert "can give you" not in await r.slash(r.ann, "undo")


@awaited
async def test_a_shared_sheet_is_as_the_players_know_it(gm):
    gm("set 'Warden Shi' 'alias=A grey monk'")
    async with room(gm.path) as r:
        await r.slash(r.gm, "sheet", name="Warden Shi", share=True)
        assert "A grey monk" in r.public()[-1].content
        assert "no sheet" in await r.slash(r.ann, "sheet", name="Warden Shi", share=True)
        await r.slash(r.gm, "do", action="set Warden hidden=true")
        assert "do not know of" in await r.slash(r.gm, "sheet", name="Warden", share=True)
        assert "Warden" not in text_of(r.public())


@pytest.mark.parametrize("count", [1, 10, 11, 26, 100, 101])
@pytest.mark.parametrize("word", ["a", "🐉*" * 45])
@pytest.mark.parametrize("kind", ["pick", "number", "division", "text"])
@awaited
async def test_any_question_fits(kind, word, count):
    options = tuple(f"{word}{n}" for n in range(count))
    hints = dict.fromkeys(options, word * 3)
    question = QuestionView("12", word, word * 12, kind, options, 0, count, hints)
    waiting = WaitingView(word, question, yours=True)
    for parts in controls.put(waiting, "F" * 16, 2**63):
        rows = parts["view"].to_components() if "view" in parts else []
        sent = {"content": parts["content"], "components": rows}
        check_limits(sent | {"allowed_mentions": {"parse": []}})
    check_limits(controls.modal(waiting, "F" * 16).to_dict())


def test_a_division_is_read_from_its_fields():
    question = QuestionView("3", "Ilse", "Share them", "division", ("attack", "matter"), 0, 3)
    rows = [{"component": {"value": value}} for value in ("", " 3")]
    answer = controls.answer_in({"custom_id": "type 3", "components": rows}, question)
    assert answer == "attack=0,matter=3"


def test_the_command_says_what_is_missing_and_never_the_token(gm, monkeypatch):
    def refuse(bot, token, **_):
        assert token == "t0k3n"
        raise discord.LoginFailure(token)

    monkeypatch.setattr(Bot, "run", refuse)
    monkeypatch.setattr(command.logging, "basicConfig", lambda **_: None)
    monkeypatch.delenv(command.TOKEN, raising=False)
    assert command.TOKEN in gm.refused("discord")
    monkeypatch.setenv(command.TOKEN, '"t0k3n" ')
    refusal = gm.refused("discord")
    assert "does not accept" in refusal
    assert "t0k3n" not in refusal
    assert "--json" not in gm.run("discord --help").out
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    assert "dantian[discord]" in gm.refused("discord")


@awaited
async def test_a_plug_in_is_played_with_a_menu_and_a_modal(start, monkeypatch):
    offered = metadata.EntryPoints([metadata.EntryPoint("bazaar", "tests.bot.bazaar:GAME", "")])
    monkeypatch.setattr(metadata, "entry_points", lambda group: offered)
    async with room(start(bazaar.SHEETS).path) as r:
        await r.slash(r.ann, "do", action=(await r.suggested(r.ann, "haggle"))[0])
        await r.ann.select(r.asked(r.ann), ["27"], custom_id=ids_in(r.asked(r.ann))[1])
        form = await r.ann.click(r.asked(r.ann), label="Answer")
        await r.restart()
        assert "there are 5" in said(await r.ann.submit_modal(form, {"0": "1", "1": ""}))
        form = await r.ann.click(r.asked(r.ann), label="Answer")
        await r.ann.submit_modal(form, {"0": "2", "1": "3"})
        assert r.public()[-1].content.endswith("Stall 27 takes 2 gold and 3 salt.")


def test_the_command_prints_an_invitation_and_a_code_that_works(gm, monkeypatch):
    codes = []

    @awaited
    async def simulated(bot, token, **_):
        codes.append(bot.code)
        async with simcord.run(bot, settle_timeout=60) as env:
            await (r := Room(env, gm.path)).seat_everyone()
            await r.slash(r.ann, "roll", expression="d6")

    monkeypatch.setattr(Bot, "run", simulated)
    monkeypatch.setattr(command.logging, "basicConfig", lambda **_: None)
    monkeypatch.setenv(command.TOKEN, "t0k3n")
    ran = gm.run("discord")
    assert "oauth2/authorize?client_id=" in ran.out
    assert f"/seat claim {codes[0]}" in ran.out
    assert gm("log")["entries"][0]["by"] == "Lan Yue"
    assert b"t0k3n" not in (ran.out + ran.err).encode() + gm.path.read_bytes()


@awaited
async def test_a_button_answers_no_other_campaigns_question(start):
    first, second = start("qi"), start("qi")
    async with room(first.path) as r:
        option = first.pending(ATTACK)["options"][0]
        second.pending(ATTACK)
        await r.wait()
        asked, (waiting,) = r.asked(r.ann), r.waiting()
        r.path = second.path
        await r.restart()
        await r.seat_everyone()
        assert r.waiting()[0].question.id == waiting.question.id
        assert "not a question of this campaign" in said(await r.ann.click(asked, label=option))
        assert len(r.waiting()) == 1
