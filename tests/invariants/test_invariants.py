"""What must hold over any run of play, in every game; and that each test of it can fail.

DANTIAN_EVENINGS=50 plays that many evenings of each game in place of one.
"""

import os
from collections import Counter
from itertools import count
from unittest import mock

import pytest
from msgspec import structs

from dantian.engine import Table as RuleTable
from dantian.engine.prose import reworded
from dantian.engine.schema.plain import plain
from dantian.errors import Illegal, Refused
from dantian.games import BUILT_IN
from dantian.mentions import MARKS, as_written, relabelling
from dantian.play import waiting
from dantian.seat import Amend, Answer, Play, Undo
from dantian.sheets import document
from dantian.sheets.layout import Sight
from dantian.store.ledger import Kept
from dantian.store.suspended import all_waiting
from tests.invariants.evening import NAMES, Evening, Move, site, surfaces, told

EVENINGS = int(os.environ.get("DANTIAN_EVENINGS", "1"))
MOVES = 70


def faces_in(rolls):
    return Counter(
        (w.sides, f) for roll in rolls for w in (*roll.waves, *roll.spare) for f in w.faces
    )


def ledger(table):
    """Each roll of the standing entries and of the lines that wait, by its key."""
    rolls = {
        (report.deed, roll.slot): roll
        for entry in table.standing()
        for report in entry.reports
        for roll in (*report.rolls, *report.dropped)
    }
    held = all_waiting(table.world.rows).values()
    return {(q.deed, r.slot): r for h in held for q in (h, *h.rest) for r in q.kept.rolls} | rolls


def a_die_is_drawn_once(game, seed):
    evening, wording, roll = Evening(game, seed), [0], RuleTable.roll
    table = evening.table

    def reworded(self, draw, label, **how):
        return roll(self, draw, f"{label} v{wording[0]}", **how)

    with mock.patch.object(RuleTable, "roll", reworded):
        for number, move in enumerate(evening.moves(MOVES)):
            wording[0] = number // 3
            before, drawn = ledger(table), table.drawn
            reply = table.make(move)
            if move.kind in ("undo", "redo"):
                assert table.drawn == drawn
                continue
            after = ledger(table)
            for key, old in before.items():
                assert not faces_in([old]) - faces_in([after.get(key, old)]), move
                assert key in after, move
            if not isinstance(reply, Refused):
                new = faces_in(after.values()).total() - faces_in(before.values()).total()
                assert new == table.drawn - drawn, move
            if number % 10 == 9:
                _amending_nothing_changes_nothing(table)
    logged = [entry.stretch for entry in table.chronicle.history.after(0) if entry.stretch]
    counters = [n for stretch in logged for n in range(stretch.first, stretch.last + 1)]
    assert counters == list(range(1, table.drawn + 1))


def _amending_nothing_changes_nothing(table):
    plays = table.plays()[-4:]
    state, drawn, asked = table.state(), table.drawn, [w.question.id for w in table.gm.waiting()]
    if plays:
        # A note alone would run no rule. Without that short cut it is played again on its dice.
        play = plays[0].steps[0]
        with mock.patch("dantian.play.amend._only_retold", return_value=False):
            table.gm.request(Amend(plays[0].id, note=f"{play.note} as it was"))
    assert (table.state(), table.drawn) == (state, drawn)
    assert [w.question.id for w in table.gm.waiting()] == asked


def a_name_is_only_a_label(game, seed):
    evening, sheets, questions = Evening(game, seed), {}, {}
    table = evening.table
    links = {link.token: link.seat for link in table.campaign.links() if link.seat[:3] == "id:"}
    for number, move in enumerate(evening.moves(MOVES)):
        before, reply = dict(table.state()), table.make(move)
        if move.kind == "rename" and not isinstance(reply, Refused):
            id = move.request.args["name"]
            # A Flamepunk pathway may be called after its nodes.
            others = (each for each in table.state() if each[1].section != "pathways")
            moved = [other for other, row in others if row.body != before[other].body]
            assert moved in ([], [id]), move
            assert {change.field for change in reply.changes} & {"", "name"} == {"name"}, move
        for entry in table.standing()[-3:]:
            for report in entry.reports:
                for *_, id in report.born:
                    assert sheets.setdefault(id, report.deed) == report.deed, move
                if report.waiting:
                    assert questions.setdefault(report.waiting, report.deed) == report.deed, move
        for token, id in list(links.items()):
            seat = table.campaign.seat_with(token)
            assert (seat and seat.who.id) == (id if id in table.players() else None), move
            links = {each: whose for each, whose in links.items() if seat or each != token}
        if number % 25 == 24 and table.players():
            _a_namesake_inherits_nothing(table, evening.random.choice(table.players()))


def _a_namesake_inherits_nothing(table, id):
    """A new player with another's old name reads just what a new player with a new name does."""
    sheet, logs = table.gm.sheet(id), []
    table.gm.request(Play("set", {"name": id, "fields": [f"name={sheet.name} I"]}))
    for name in (sheet.name, "Newcomer"):
        like = {"kind": sheet.section, "name": name, "fields": ["player=true"], "like": id}
        table.gm.request(Play("add", like))
        logs.append([(e.title, e.lines) for e in table.campaign.seat(name).log(None).entries[:-1]])
        table.gm.request(Undo())
    assert logs[0] == logs[1]
    table.gm.request(Undo())


def secrets_change_nothing(game, seed):
    evening = Evening(game, seed)
    plain_table, secretive = evening.table, evening.twin()
    plotter, numbers = _Plotter(evening, secretive), {}
    for number, move in enumerate(evening.moves(MOVES, without=["redo"])):
        twin = move
        if move.kind == "undo":
            plotter.back_to_the_last_public_move()
        elif move.kind == "amend":
            origin = numbers[plain_table.chronicle.history.entry(move.request.entry).origin]
            twin = Move("amend", structs.replace(move.request, entry=origin))
        replies = plain_table.make(move), secretive.make(twin)
        assert type(replies[0]) is type(replies[1]), (move, replies)
        if move.who:
            assert told(replies[0]) == told(replies[1]), move
        if not isinstance(replies[0], Refused) and move.kind != "undo":
            heads = [table.chronicle.history.head for table in (plain_table, secretive)]
            saved = move.kind == "amend" or replies[0].entry
            plotter.moves += ["public"] * bool(saved)
            numbers.setdefault(*heads)
        plotter.plot()
        if number % 23 == 22:
            for ours, theirs in zip(plain_table.seats(), secretive.seats(), strict=True):
                for seen, other in zip(surfaces(ours), surfaces(theirs), strict=True):
                    assert seen == other
            for seen, other in zip(site(plain_table), site(secretive), strict=True):
                assert seen == other


class _Plotter:
    """Does in one twin what only the GM may know of."""

    def __init__(self, evening, table):
        self.evening, self.table, self.moves, self.last = evening, table, [], None
        self.numbers = count(1)

    def back_to_the_last_public_move(self):
        while self.moves and self.moves.pop() == "secret":
            self.table.gm.request(Undo())

    def plot(self):
        random, gm = self.evening.random, self.table.gm
        sheet, number = random.choice(gm.sheets("*sheets")), next(self.numbers)
        who = random.choice(gm.sheets("*characters")).id
        plots = [
            Play("roll", {"expression": ["2d20"]}, seed=number, secret=True, note="An ambush"),
            Play("note", {"text": ["The traitor strikes"]}, secret=True),
            Play("set", {"name": sheet.id, "fields": [f"notes=Plot {number}"]}),
            Play("add", {"kind": gm.game.characters[0], "name": f"Spy {number}"}, secret=True),
            Play(
                "add",
                {"kind": gm.game.characters[0], "name": f"Spy {number}", "fields": ["unmet=true"]},
            ),
            Play("scene", {"words": [f"ambush {number}"]}, secret=True),
            Play(
                "effect",
                {"who": who, "name": "Traitor", "effects": ["+1 against ghosts"]},
                secret=True,
            ),
            Play("set", {"name": who, "fields": [f"inventory+=Spy glass {number}"]}, secret=True),
            Amend(self.last, note="Another ambush"),
            None,
        ]
        if (plot := random.choice(plots)) and (self.last or isinstance(plot, Play)):
            reply = self.table.make(Move("plot", plot))
            if not isinstance(reply, Refused):
                self.moves.append("secret")
                self.last = reply.entry


def a_true_name_changes_nothing(game, seed):
    """Twins differ in the true names of some strangers: nonsense in one, common words in the
    other. A name that leaks shows as a difference, and so does a word that is taken for a name."""
    evening = Evening(game, seed)
    table, twin = evening.table, evening.twin()
    translated = relabelling(_with_strangers(evening.table, twin, seed))
    without = ["rename", "disguise", "mask", "meet", "move_in", "vote", "undo", "redo", "amend"]
    for number, move in enumerate(evening.moves(MOVES, without)):
        if isinstance(move.request, Play) and move.request.action.endswith("copies"):
            continue  # A copy is a sheet of its own, called after the true name.
        other = Move(move.kind, reworded(move.request, translated), move.who)
        replies = table.make(move), twin.make(other)
        assert type(replies[0]) is type(replies[1]), (move, replies)
        assert not MARKS.search(told(replies[1])), move
        if move.who:
            assert told(replies[0]) == told(replies[1]), move
        if number % 35 == 34:
            ours, theirs = ([*surfaces(t.seats()[-1]), *site(t)] for t in (table, twin))
            for seen, other in zip(ours, theirs, strict=True):
                assert seen == other
                assert not MARKS.search(seen[1])


def _with_strangers(table, twin, seed):
    """Put aliases and masks on the GM's characters. Gives each true name, with the twin's."""
    names = {}
    for each in (table, twin):
        each.gm.request(Play("add", {"kind": table.gm.game.characters[0], "name": "Passer-by"}))
    friends = " ".join(table.world.rows[id].body for id in table.players())
    cast = [s for s in table.gm.sheets("*characters") if not s.values["player"]]
    cast = [sheet for sheet in cast if f'"{sheet.id}"' not in friends]
    true_names = (NAMES * 2)[seed % len(NAMES) :][:4]
    for number, (sheet, name) in enumerate(zip(cast, true_names, strict=False)):
        letter = "WXYZ"[number]
        names |= {(nonsense := f"Zq{letter.lower()}vb"): name, nonsense.upper(): name.upper()}
        for each, true in ((table, nonsense), (twin, name)):
            hide = "unmet=true" if number % 2 else f"alias=Stranger {letter}"
            each.gm.request(Play("set", {"name": sheet.id, "fields": [hide, "revealed=false"]}))
            if number % 2:
                each.gm.request(Play("mask", {"who": sheet.id, "face": f"Mask {letter}"}))
            each.gm.request(Play("set", {"name": sheet.id, "fields": [f"name={true}"]}))
    return names


def waiting_stops_no_one(game, seed):
    evening = Evening(game, seed)
    table, busy = evening.table, evening.twin()
    for number, move in enumerate(evening.moves(MOVES, without=["undo", "redo", "amend"])):
        held = {
            table.gm.action(h.play.action).holds for h in all_waiting(table.world.rows).values()
        }
        for sheet in busy.gm.sheets("*characters")[:4] if held else ():
            busy.gm.request(
                Play("set", {"name": sheet.id, "fields": [f"notes=Meanwhile {number}"]})
            )
        drawn, replies = table.drawn, (table.make(move), busy.make(move))
        if isinstance(replies[0], waiting.Held):
            assert table.gm.action(move.request.action).holds in held - {None}, move
        if isinstance(replies[0], Refused):
            assert table.drawn == drawn, f"refused after the dice: {move}: {replies[0]}"
            assert isinstance(replies[1], Refused), move
            continue
        assert [(r.rolls, r.result) for r in replies[:1]] == [
            (r.rolls, r.result) for r in replies[1:]
        ]
        _the_sheets_say_what_the_log_does(table)
    _it_is_still_sound(table)


def _the_sheets_say_what_the_log_does(table):
    for report in table.standing()[-1].reports[-1:] if table.standing() else ():
        for change in report.changes:
            if change.field and "." not in change.field:
                after = reworded(change.after, as_written)
                assert table.gm.sheet(change.id).values.get(change.field) == after


def _it_is_still_sound(table):
    again = document.world_from(document.as_toml(table.gm.export()))
    assert [plain(again.get(key)) for key in again.every_key()] == [
        plain(table.world.get(key)) for key in table.world.every_key()
    ]
    assert all(g.value >= 0 for sheet in table.gm.sheets("*records") for g in sheet.gauges())


def nothing_typed_is_dropped(game, seed):
    evening = Evening(game, seed)
    table, random, start = evening.table, evening.random, evening.table.state()
    for number, move in enumerate(evening.moves(MOVES)):
        sheet = random.choice(table.gm.sheets("*sheets"))
        opened, before = table.gm.stated(sheet.id), table.state()
        if isinstance(move.request, Play):
            move.request = structs.replace(move.request, note=f"Words {number}")
        reply = table.make(move)
        if isinstance(reply, Refused):
            assert table.state() == before, move
        elif isinstance(move.request, Play):
            assert reply.note == f"Words {number}" or not reply.title, move
        for waiting_choice in table.gm.waiting()[:1]:
            misspelt = Answer(
                "Zzyzx" * (waiting_choice.question.kind != "text"), waiting_choice.question.id
            )
            assert isinstance(table.make(Move("answer", misspelt)), Refused)
        if number % 4 == 0 and sheet.id in table.world.rows:
            # A form that was opened before the move is saved after it.
            meanwhile = table.gm.stated(sheet.id)
            saved = table.make(
                Move("form", table.gm.edit(sheet.id, opened, opened | {"notes": f"{number}"}))
            )
            assert not isinstance(saved, Refused), saved
            assert table.gm.stated(sheet.id) == meanwhile | {"notes": f"{number}"}
            assert list(table.standing()[-1].steps[0].args["after"]) == ["notes"]
    while table.chronicle.history.head:
        table.gm.request(Undo())
    assert table.state() == start


INVARIANTS = [
    a_die_is_drawn_once,
    a_name_is_only_a_label,
    secrets_change_nothing,
    a_true_name_changes_nothing,
    waiting_stops_no_one,
    nothing_typed_is_dropped,
]


@pytest.mark.parametrize("seed", range(EVENINGS))
@pytest.mark.parametrize("game", BUILT_IN)
@pytest.mark.parametrize("invariant", INVARIANTS)
def test_it_holds(invariant, game, seed):
    # The evening decides the tour, so that between them the invariants play every one.
    invariant(game, seed + INVARIANTS.index(invariant))


def _matched_by_wording(patch):
    patch.setattr("dantian.play.live._can_serve", lambda *_: False)


def _answers_dice_forgotten(patch):
    then = Kept.then
    patch.setattr(Kept, "then", lambda self, later: self if self.questions else then(self, later))


def _question_ids_reused(patch):
    patch.setattr("dantian.store.ids.IdMaker.question", lambda *_: "1")


def _gaps_in_numbers(patch):
    patch.setattr("dantian.seat.log.narrator.Narrator.number", lambda _, entry: entry.id)


def _locks_what_it_read(patch):
    def locking(before, after, actor):
        for held in all_waiting(before.rows).values():
            if held.deed != actor and any(
                before.rows.get(i) != after.rows.get(i) for i in held.reads
            ):
                raise waiting.Held("That would change what a waiting choice has read.")
        return after

    patch.setattr(waiting, "keeping_track", locking)


def _things_taken_for_people(patch):
    patch.setattr("dantian.play.linking.things_on", lambda _: set())


def _rule_words_taken_for_names(patch):
    patch.setattr("dantian.play.reporting.with_own_words_kept", lambda *_: {})


def _names_found_only_as_spelled(patch):
    def exactly(text, names, any_case=False):
        return {name: name for name in names if name in text}

    patch.setattr("dantian.play.linking.spellings", exactly)


def _secret_effects_shown(patch):
    patch.setattr("dantian.engine.veil.as_seen", lambda record: record)


def _unmet_shown(patch):
    patch.setattr("dantian.engine.veil.VeiledWorld._knows_of", lambda _, sheet: not sheet.hidden)


def _site_shows_the_gms_sheets(patch):
    patch.setattr("dantian.seat.posts.site.Sight", lambda world, _: Sight(world, None))


def _editor_saves_it_all(patch):
    def whole(world, record, before, after):
        return {"sheet": world.id_of((record.section, record.name)), "before": {}, "after": after}

    patch.setattr("dantian.sheets.edits.edit_between", whole)


@pytest.mark.parametrize(
    ("invariant", "fault", "game"),
    [
        (a_die_is_drawn_once, _matched_by_wording, "qi"),
        (a_die_is_drawn_once, _answers_dice_forgotten, "seln"),
        (a_name_is_only_a_label, _question_ids_reused, "seln"),
        (secrets_change_nothing, _gaps_in_numbers, "plain"),
        (secrets_change_nothing, _secret_effects_shown, "plain"),
        (secrets_change_nothing, _unmet_shown, "plain"),
        (secrets_change_nothing, _site_shows_the_gms_sheets, "plain"),
        (a_true_name_changes_nothing, _things_taken_for_people, "unending"),
        (a_true_name_changes_nothing, _rule_words_taken_for_names, "plain"),
        (a_true_name_changes_nothing, _names_found_only_as_spelled, "plain"),
        (waiting_stops_no_one, _locks_what_it_read, "seln"),
        (nothing_typed_is_dropped, _editor_saves_it_all, "plain"),
    ],
)
def test_a_fault_that_is_put_back_is_caught(invariant, fault, game, monkeypatch):
    fault(monkeypatch)
    with pytest.raises((AssertionError, Illegal)):  # noqa: PT012
        for seed in range(6):
            invariant(game, seed)
