"""Every game is played through the bot, and no one learns from it what they should not."""

import json
import re
from contextlib import contextmanager
from itertools import chain
from random import Random

import pytest
from msgspec import structs

from dantian import engine
from dantian.bot.lines import line_of, step_in
from dantian.commands.grammar import spelled
from dantian.engine.binding import bind
from dantian.errors import Refused
from dantian.games import BUILT_IN, load_game
from dantian.seat import Amend, Answer, Campaign, Play, Redo, Undo
from tests.bot.room import awaited, ids_in, room, said, text_of
from tests.invariants.evening import Evening, Move, Table
from tests.tours import TOURS

SCENES = {
    "unending": "fight",
    "seln": "match",
    "qi": "hollow",
    "elemental": "brawl",
    "flamepunk": "raid",
    "plain": "river",
}


@contextmanager
def on_file(table, path):
    """Move a table with sealed dice out of memory."""
    table.campaign.backup(path)
    with Campaign.open(path) as campaign:
        table.campaign, table.chronicle, table.gm = campaign, campaign._chronicle, campaign.seat()
        yield table


@pytest.mark.parametrize("game", BUILT_IN)
@awaited
async def test_a_scene(game, tmp_path):
    [tour] = (t for t in TOURS if (t.game, t.path.stem) == (game, SCENES[game]))
    plays = [step for step in tour.calls() if isinstance(step, Play)]
    with on_file(Table(tour.sheets()), path := tmp_path / "q.dantian") as table:
        async with room(path) as r:
            owners = dict(zip(r.characters, (r.ann, r.ben), strict=False))
            for member in owners.values():
                move, *_ = (m for m in await r.suggested(member, "") if " " in m)
                before = len(r.log())
                assert "reader" in await r.slash(r.stranger, "do", action=move)
                assert len(r.log()) == before
                await r.slash(member, "do", action=move)
                assert r.log()[before].by in owners
            answered = 0
            for play in plays[:14]:
                while (waiting := r.waiting()) and answered < 12:
                    question = waiting[0].question
                    owner = owners.get(question.who, r.gm)
                    await r.answer(owner, r.asked(owner, question.id))
                    assert question.id not in [w.question.id for w in r.waiting()]
                    answered += 1
                await r.slash(r.gm, "do", action=spelled(play, table.gm.action(play.action)))
            assert answered or game in ("unending", "plain"), "the scene has questions"
            told = text_of(r.public()).replace("\\", "")
            entries = table.campaign.reader().log(None).entries[2:]
            assert len(entries) >= 8
            assert [e.title for e in entries if e.rolls and e.title not in told] == []


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_offer_can_be_typed_as_it_is_suggested(game):
    campaign = Campaign.create(None, load_game(game).starter())
    player = next(each.id for each in campaign.seat().roster() if each.player)
    for seat in (campaign.seat(), campaign.seat(player)):
        for offer in seat.offers().offers:
            play, action = step_in(line_of(offer, seat), seat.game), seat.action(offer.action)
            assert play.action == offer.action
            assert _bound(campaign, action, play.args) == _bound(campaign, action, offer.args)


def _bound(campaign, action, args):
    table = engine.Table(campaign._chronicle.world())
    return bind(action, args, table).logged(table)


@pytest.mark.parametrize("game", BUILT_IN)
@awaited
async def test_secrets_change_nothing(game, tmp_path):
    evening, moves = Evening(game, 1), []
    history = evening.table.chronicle.history
    for move in chain(evening.moves(8, without=["redo"]), _second_thoughts(evening.table)):
        if not isinstance(reply := evening.table.make(move), Refused) or move.who:
            saved = bool(getattr(reply, "entry", 0)) or move.kind in ("amend", "redo")
            amended = move.kind == "amend" and history.entry(move.request.entry).origin
            moves.append((move, saved, history.head, amended))
    assert [move.kind for move, *_ in moves[-4:]] == ["amend", "undo", "redo", "roll"]
    plain = await _witnessed(evening.twin(), moves, tmp_path / "plain.dantian", None)
    secretive = await _witnessed(evening.twin(), moves, tmp_path / "secret.dantian", Random(game))
    assert len(plain) > len(moves)
    assert plain == secretive


def _second_thoughts(table):
    roll = Move("roll", Play("roll", {"expression": ["2d20"]}))
    yield roll
    yield Move("amend", Amend(table.chronicle.history.head, {"expression": ["3d20"]}))
    yield from (Move("undo", Undo()), Move("redo", Redo()), roll)


async def _witnessed(table, moves, path, plotting):
    """All that one player and a stranger get from the bot, while the GM may be plotting."""
    with on_file(table, path):
        async with room(path) as r:
            seen, stack, numbers, ann = [], [], {}, table.players()[0]
            for number, (move, saved, head, amended) in enumerate(moves):
                if amended:
                    move = Move("amend", structs.replace(move.request, entry=numbers[amended]))
                if move.kind == "undo":
                    while stack and stack.pop() == "secret":
                        await r.slash(r.gm, "undo")
                if move.who == ann:
                    seen.append(await r.slash(r.ann, "do", action=_typed(move.request, table)))
                else:
                    table.make(move)
                    await r.wait()
                stack += ["public"] * saved
                numbers.setdefault(head, table.chronicle.history.head)
                # Any new entry, secret or not, would leave nothing to redo.
                if plotting and number != len(moves) - 3:
                    stack += await _plot(r, table, plotting, number)
            for who in (r.ann, r.stranger):
                seen += [await r.suggested(who, typed) for typed in ("", "spy", "answer")]
                seen.append(await r.suggested(who, "", "sheet", "name"))
                seen.append(await r.slash(who, "board"))
                for name in ("Spy 1", *r.characters):
                    seen.append(await r.slash(who, "sheet", name=name))
                for message in [m for m in r.public() if "workings" in ids_in(m)][-3:]:
                    seen.append(said(await who.click(message, label="Workings")))
                for message in r.seen_by(who):
                    controls = json.dumps([row.to_dict() for row in message.components])
                    controls = re.sub(r' [0-9A-F]{16}"', '"', controls)  # The campaign's identity.
                    seen.append((message.content, controls, [m.name for m in message.mentions]))
            return seen


def _typed(step, table):
    if isinstance(step, Answer):
        return f'answer "{step.value}" --id {step.id}'
    return spelled(step, table.gm.action(step.action))


async def _plot(r, table, random, number):
    before, kind = table.chronicle.history.head, table.gm.game.characters[0]
    plots = [
        "roll 2d20 --seed 1 --secret --note 'An ambush'",
        "note 'The traitor strikes' --secret",
        f"set {random.choice(table.gm.sheets('*sheets')).id} 'notes=Plot {number}'",
        *[f"note 'You are the traitor' --to {other}" for other in table.players()[1:2]],
    ]
    plot = f"add {kind} 'Spy 1' --secret" if number == 1 else random.choice(plots)
    await r.slash(r.gm, "do", action=plot)
    if table.chronicle.history.head != before and random.random() < 0.2:
        table.gm.request(Undo())
        await r.wait()
    return ["secret"] * (table.chronicle.history.head != before)
