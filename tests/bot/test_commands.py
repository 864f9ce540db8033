"""Help, the log, the GM's own moves, and what is kept from the players."""

import json
import re

import pytest

from dantian.games import BUILT_IN
from tests.bot.room import awaited, check_limits, ids_in, room, said, text_of

OMENS = "Omens (d6)\n1-6: Crows follow\n"


@pytest.mark.parametrize("game", BUILT_IN)
@awaited
async def test_every_game_has_the_commands_and_they_fit(start, written, game):
    gm = start(game)
    gm("import --kind table", str(written(OMENS)))
    async with room(gm.path) as r:
        commands = [each.to_dict(r.env.bot.tree) for each in r.env.bot.tree.get_commands()]
        assert len(commands) <= 100
        check_limits(commands)
        told = await r.slash(r.gm, "help")
        assert [each["name"] for each in commands if f"/{each['name']}" not in told] == []
        assert await r.suggested(r.gm, "ome", "play", "move") == ["Omens"]
        assert await r.suggested(r.ann, "ome", "play", "move") == []
        await r.slash(r.gm, "play", move="Omens")
        assert "Crows follow" in r.public()[-1].content
        assert r.characters[0] in await r.slash(r.ann, "luck", name=r.characters[0])


@awaited
async def test_help_lists_what_each_can_use(start):
    async with room(start("plain").path) as r:
        player, reader = await r.slash(r.ann, "help"), await r.slash(r.stranger, "help")
        assert ("You play Asha." in player, "/play" in player, "/undo" in player) == (1, 1, 0)
        assert ("no seat" in reader, "/log" in reader, "/play" in reader) == (1, 1, 0)


@awaited
async def test_the_log_and_redo(start):
    async with room(start("plain").path) as r:
        await r.slash(r.gm, "note", text="The wight waits.", secret=True)
        await r.slash(r.ann, "note", text="The map: https://a.example/old_ferry")
        assert r.public()[-1].content.endswith("<https://a.example/old_ferry>")
        await r.slash(r.gm, "undo")
        assert "old_ferry" not in await r.slash(r.ann, "log")
        assert "Restored" in await r.slash(r.gm, "redo")
        assert "old_ferry" in await r.slash(r.stranger, "log")
        assert "waits" in await r.slash(r.gm, "log", search="wight")
        assert "waits" not in await r.slash(r.gm, "log", count=1)
        assert await r.slash(r.ann, "log", search="wight") == "No entry has all that."


@awaited
async def test_a_move_is_played_by_its_name(start):
    async with room(start("plain").path) as r:
        assert await r.suggested(r.ann, "for", "play", "move") == ["Forage"]
        assert await r.suggested(r.ann, "", "play", "character") == ["Asha"]
        assert await r.suggested(r.ann, "wit", "play", "with", move="Test") == ["stat=wits"]
        assert await r.suggested(r.ann, "reed", "play", "against") == ["Reed Wight"]
        assert "play Forage Asha" in await r.suggested(r.ann, "forage")
        await r.slash(r.ann, "play", move="Test", **{"with": "stat=wits"})
        await r.slash(r.ann, "play", move="Strike", against="Reed Wight")
        assert "Only the GM" in await r.slash(r.ann, "play", move="Weather")
        assert "only for Asha" in await r.slash(r.ann, "play", move="Forage", character="Reed")
        assert "Say who" in await r.slash(r.gm, "play", move="Forage")
        assert "Weather" in await r.slash(r.gm, "play", move="Weather", secret=True)
        titles = ["Asha: Test", "Asha: Strike against Reed Wight", "Weather"]
        assert [entry.title for entry in r.log()] == titles
        assert [title in text_of(r.public()) for title in titles] == [True, True, False]


@awaited
async def test_a_secret_name_is_put_to_the_gm_before_a_post(start):
    gm = start("plain")
    gm("add character 'Mo Yan' 'alias=A swordsman'")
    gm("note", "Old Yan smiles.")
    async with room(gm.path) as r:
        asked = await r.slash(r.gm, "post")
        assert ("may name Mo Yan" in asked, "yes set to True" in asked) == (True, True)
        assert len(r.public()) == 1
        assert "Posted" in await r.slash(r.gm, "post", yes=True)
        assert "Old Yan smiles." in r.public()[-1].content


@awaited
async def test_a_secret_name_is_put_to_the_gm_before_a_note(start):
    gm = start("plain")
    gm("add character 'Mo Yan' 'alias=A swordsman'")
    gm("add character Ulric unmet=true")
    async with room(gm.path) as r:
        assert "may name Mo Yan" in await r.slash(r.gm, "note", text="Old Yan smiles.")
        await r.slash(r.gm, "note", text="Old Yan waits.", secret=True)
        await r.slash(r.gm, "note", text="Ulric greets Mo Yan.")
        await r.slash(r.gm, "note", text="Old Yan smiles.", yes=True)
        assert await r.slash(r.ann, "note", text="Is it Yan?") == ""
        told = ["Ulric greets A swordsman.", "Old Yan smiles.", "Is it Yan?"]
        assert [message.content.split("\n")[-1] for message in r.public()[1:]] == told


@awaited
async def test_the_gm_has_the_players_meet_someone_and_unmasks_them(start):
    gm = start("plain")
    gm("add character Ulric unmet=true")
    async with room(gm.path) as r:
        assert await r.suggested(r.gm, "", "meet", "name") == ["Ulric"]
        assert "Only the GM" in await r.slash(r.ann, "meet", name="Ulric")
        await r.slash(r.gm, "meet", name="Ulric")
        assert "Ulric" in r.public()[-1].content
        assert "either face" in await r.slash(r.gm, "mask", who="Ulric")
        assert "as The Heron" in await r.slash(r.gm, "mask", who="Ulric", face="The Heron")
        await r.slash(r.gm, "play", move="Strike", character="Reed", against="Ulric")
        await r.slash(r.gm, "note", text="Ulric bows.")
        assert r.public()[-1].content == "The Heron bows."
        await r.slash(r.gm, "mask", who="Ulric", end="reveal")
        assert {"Ulric", "Heron"} <= set(re.findall(r"\w+", r.public()[-1].content))


@pytest.mark.parametrize("game", BUILT_IN)
@awaited
async def test_a_mask_an_unmet_foe_and_a_secret_effect_leak_nowhere(start, game):
    gm, options, penalty = start(game), [], "-2" if game == "qi" else "-1 die"
    async with room(gm.path) as r:
        hero = r.characters[0]
        kind = await r.env.bot.host.seat(0, lambda s: s.game.noun(s.game.characters[0]))
        for line in (
            f"add {kind} Zorvath unmet=true",
            f"add {kind} Quillon unmet=true",
            "mask Quillon 'The Heron'",
            "note 'Quillon bows.'",
            f"effect '{hero}' Hexmark '{penalty}' --secret",
        ):
            await r.slash(r.gm, "do", action=line)
        assert len(r.log()) == 5
        moves = [move for move in await r.suggested(r.ann, "") if " " in move]
        for move in [*(await r.suggested(r.ann, "heron"))[:2], *moves[:3]]:
            await r.slash(r.ann, "do", action=move)
        for command in r.env.bot.tree.walk_commands():
            named = (p.display_name for p in getattr(command, "parameters", ()) if p.autocomplete)
            options += [(command.qualified_name, option) for option in named]
        seen = []
        for who in (r.ann, r.stranger):
            seen += [await r.suggested(who, "", *option) for option in options]
            seen += [await r.suggested(who, typed) for typed in ("zor", "quil", "hex", "heron")]
            for command in ("board", "log"):
                await r.slash(who, command)
            for name in (hero, "The Heron", "Zorvat", "Quillo"):
                await r.slash(who, "sheet", name=name)
            await r.slash(who, "luck", name=hero)
            for message in [m for m in r.public() if "workings" in ids_in(m)]:
                seen.append(said(await who.click(message, label="Workings")))
        for name in (hero, "Quillon", "Zorvath"):
            await r.slash(r.gm, "sheet", name=name, share=True)
        await r.slash(r.gm, "board", share=True)
        assert "Posted" in await r.slash(r.gm, "post", sheets=True)
        for message in (*r.seen_by(r.ann), *r.seen_by(r.stranger)):
            seen += [message.content, [row.to_dict() for row in message.components]]
        everything = json.dumps(seen)
        assert "The Heron bows." in everything
        assert re.findall(r"(?i).{0,60}(?:zorvath|quillon|hexmark).{0,60}", everything) == []
