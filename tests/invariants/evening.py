"""A long random evening of play: the GM's and the players' requests, each from its own seat."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random
from unittest import mock

from msgspec import structs, to_builtins

from dantian.commands.grammar import spelled
from dantian.engine.schema.shapes import Choice, Flag, Named, Number
from dantian.errors import Refused
from dantian.render.site import site_files
from dantian.render.text import Terminal
from dantian.seat import Amend, Answer, Campaign, Cancel, Play, Redo, Seal, Undo
from dantian.sheets.document import as_toml
from tests.tours import TOURS

NAMES = ("Total", "Pearl", "Guard", "Guard captain", "Will", "林月", "Rose", "O'Neil", "Week")
"""Names that are also words of the rules, parts of each other, or hard to find in a text."""
OWN_MOVES = {
    "Omen": 'outcomes=[{say="A crow"}, {say="A toad", do=["inventory += Toad"]}]',
    "Dare": 'outcomes=[{on="1+", name="held", do=["target.grit -= 1d4"]},'
    '{on="0 or less", name="lost", do=["grit += @{total}"], then="Omen"}]',
}


@dataclass
class Move:
    kind: str
    request: object
    who: str | None = None
    """The id of the player who makes it."""


@cache
def with_own_moves(sheets):
    """The sheets with a move and a table of the GM's own, and a counter for them to change."""
    gm = Campaign.create(None, sheets).seat()
    for sheet in gm.sheets("*characters")[:4]:
        gm.request(Play("set", {"name": sheet.id, "fields": ["counters.grit=1"]}))
    for name, outcomes in OWN_MOVES.items():
        roll = ["roll=2d6 vs 7"] if name == "Dare" else []
        gm.request(Play("add", {"kind": "move", "name": name, "fields": [outcomes, *roll]}))
    return as_toml(gm.export())


class Table:
    """A campaign in memory. Its dice are sealed, so that each has a number and twins roll alike."""

    def __init__(self, sheets):
        sheets = with_own_moves(sheets)
        with mock.patch("os.urandom", Random(0).randbytes):
            self.campaign = Campaign.create(None, sheets)
        self.chronicle = self.campaign._chronicle
        self.gm = self.campaign.seat()
        with mock.patch("secrets.token_hex", return_value="5e" * 32):
            self.gm.request(Seal())
        self.gm.request(Seal("the players' phrase"))

    @property
    def world(self):
        return self.chronicle.world()

    @property
    def drawn(self):
        return self.chronicle.seals.active().drawn

    def state(self):
        rows = self.world.rows.items()
        return [(id, row) for id, row in rows if row.section not in ("waiting", "ballot")]

    def players(self):
        return [self.world.viewer_of(sheet.name).id for sheet in self.world.players()]

    def make(self, move):
        """The view that a move gives, or its refusal."""
        try:
            if move.kind == "vote":
                ballot, tally = move.request
                self.gm.voting.open(ballot, 1, prospects=False)
                return self.gm.request(self.gm.voting.vote(tally))
            return self.campaign.seat(move.who).request(move.request)
        except Refused as error:
            return error

    def standing(self):
        """The entries that the present state follows from, oldest first."""
        return sorted(
            (e for e in self.chronicle.history.after(0) if e.status == "live"),
            key=lambda e: e.origin,
        )

    def plays(self):
        """The standing entries that are one action each."""
        return [e for e in self.standing() if [type(step) for step in e.steps] == [Play]]

    def seats(self):
        return [self.campaign.reader(), *map(self.campaign.seat, self.players()[:2])]


def told(reply):
    """A view or a refusal as the bytes that its seat gets, but for the time of day."""
    if isinstance(reply, Refused):
        return f"{type(reply).__name__}: {reply}"
    text = json.dumps(reply.json(), ensure_ascii=False) + Terminal().render(reply.blocks())
    return re.sub(r'"at": "20[^"]*"', "", text)


def surfaces(seat):
    """Everything that a seat can look at, in short pieces."""
    log = seat.log(None)
    found = {
        "overview": told(seat.overview()),
        "log": told(log),
        "spreadsheet": [row[:1] + row[2:] for row in log.rows()],
        "search": [told(seat.log(search=word)) for word in ("ambush", "traitor", "spy", "fog")],
        "post": told(seat.posting.post()),
        "export": seat.export(),
        "revision": seat.revision,
        "waiting": to_builtins(seat.waiting()),
        "offers": told(seat.offers()),
        "luck": [told(seat.luck(sheet.id)) for sheet in seat.sheets("*characters")[:3]],
    }
    found |= {sheet.id: told(sheet) for sheet in seat.sheets("*records")}
    return [(name, piece) for name, text in found.items() for piece in str(text).split("}, {")]


def site(table):
    """The readers' site, once all has been posted."""
    table.gm.posting.mark_posted(table.gm.posting.post().mark)
    pages = dict(site_files(table.gm.posting.site())).items()
    return [(name, line) for name, page in pages for line in str(page).splitlines()]


def numbers_in(values, path=""):
    for key, value in values.items():
        if isinstance(value, dict):
            yield from numbers_in(value, f'{path}"{key}".')
        elif isinstance(value, int) and key not in ("player", "hidden", "unmet", "name_known"):
            yield f'{path}"{key}"', value


class Evening:
    """Makes up the next move from the state of one table: its tour, out of order and disturbed."""

    def __init__(self, game, seed):
        self.random = Random(f"{game} {seed}")
        tours = [tour for tour in TOURS if tour.game == game]
        self.tour = tours[seed % len(tours)]
        self.table = Table(self.tour.sheets())
        self._plays = [
            self._by_id(structs.replace(step.without_dice(), line=0))
            for step in self.tour.calls()
            if isinstance(step, Play)
        ]
        self._next = 0

    def twin(self):
        return Table(self.tour.sheets())

    def _by_id(self, play):
        world, args = self.table.world, dict(play.args)
        for name, parameter in self.table.gm.action(play.action).parameters.items():
            if isinstance(parameter.item, Named) and isinstance(args.get(name), str):
                with suppress(Refused):
                    args[name] = world.id_of(world.locate(parameter.item.sections, args[name]))
            elif isinstance(parameter.item, Named) and args.get(name):
                with suppress(Refused):
                    keys = [world.locate(parameter.item.sections, each) for each in args[name]]
                    args[name] = [*map(world.id_of, keys)]
        return structs.replace(play, args=args)

    def moves(self, count, without=()):
        weights = {
            self.go_on: 10, self.improvise: 3, self.offered: 6, self.edit: 3, self.rename: 1,
            self.disguise: 1, self.scene: 1, self.amend: 2, self.undo: 2, self.redo: 1,
            self.vote: 1, self.move_in: 1, self.mask: 1, self.meet: 1, self.note: 1,
            self.effect: 1, self.own_move: 2,
        }  # fmt: skip
        ways = [way for way in weights if way.__name__ not in without]
        while count:
            waiting = self.table.gm.waiting() and self.random.random() < 0.6
            way = self.answer if waiting else self.random.choices(ways, map(weights.get, ways))[0]
            if made := way():
                count -= 1
                yield Move(way.__name__, *made)

    def go_on(self):
        self._next += 1
        return (self._plays[(self._next - 1) % len(self._plays)],)

    def disturbed(self, play):
        random, args = self.random, {}
        for name, parameter in self.table.gm.action(play.action).parameters.items():
            match parameter.item if random.random() < 0.2 else None:
                case Named() as named if sheets := self.table.gm.sheets(*named.sections):
                    args[name] = random.choice(sheets).id
                case Choice() as choice:
                    args[name] = random.choice(choice.words)
                case Number():
                    args[name] = random.choice([0, 1, 2, 3, 7])
                case Flag():
                    args[name] = True
        return args

    def improvise(self):
        play = self.random.choice(self._plays)
        return (structs.replace(play, args=play.args | self.disturbed(play)),)

    def offered(self):
        if not (players := self.table.players()):
            return None
        offers = self.table.campaign.seat(who := self.random.choice(players)).offers().offers
        action = offers and self.random.choice(sorted({offer.action for offer in offers}))
        offer = action and self.random.choice([o for o in offers if o.action == action])
        return offer and (Play(offer.action, offer.args), who)

    def answer(self):
        seats = [(who, self.table.campaign.seat(who)) for who in [*self.table.players(), None]]
        asked = [(who, w.question) for who, seat in seats for w in seat.waiting() if w.yours]
        who, question = self.random.choice(asked[:2])
        if self.random.random() < 0.08:
            return (Cancel(question.id),)
        pick = self.random.choice(question.options or [""])
        value = {"pick": pick, "number": str(question.low), "text": "so be it"}
        return Answer(value.get(question.kind, "auto"), question.id), who

    def _sheet(self, *sections):
        return self.random.choice(self.table.gm.sheets(*sections))

    def edit(self):
        sheet = self._sheet("*records")
        numbers = [*numbers_in(self.table.gm.stated(sheet.id))]
        if self.random.random() < 0.1:
            return (Play("remove", {"name": sheet.id}),)
        if not numbers or self.random.random() < 0.2:
            return (
                Play("set", {"name": self._sheet("*sheets").id, "fields": ["counters.luck+=1"]}),
            )
        path, old = self.random.choice(numbers)
        new = not old if isinstance(old, bool) else self.random.choice([0, old - 1, old + 1])
        return (Play("set", {"name": sheet.id, "fields": [f"{path}={new}"]}),)

    def _word(self):
        return self.random.choice(NAMES)

    def rename(self):
        return (
            Play("set", {"name": self._sheet("*sheets").id, "fields": [f"name={self._word()}"]}),
        )

    def disguise(self):
        sheet = self._sheet("*sheets")
        fields = [f"alias={self._word()}", "hidden=true", "hidden=false", "unmet=true"]
        field = self.random.choice(fields)
        return not sheet.values.get("player") and (
            Play("set", {"name": sheet.id, "fields": [field]}),
        )

    def mask(self):
        sheet = self._sheet("*characters")
        how = {"face": f"The {self._word()} mask"}
        if self.table.gm.stated(sheet.id).get("mask"):
            how = {self.random.choice(["off", "reveal"]): True}
        return (Play("mask", {"who": sheet.id, **how}),)

    def meet(self):
        unmet = [id for id, row in self.table.world.rows.items() if row.unmet]
        return unmet and (Play("meet", {"names": [self.random.choice(unmet)]}),)

    def note(self):
        one, other = (self._sheet("*characters").name for _ in range(2))
        return (Play("note", {"text": [f"{one} will see {other.upper()}, whose guard rose."]}),)

    def effect(self):
        who, foe = self._sheet("*characters"), self._sheet("*characters")
        prose = self.random.choice(
            ["Gain a +1 bonus on your next roll", f'+1 against "{foe.name}"', "-1 on Dare"]
        )
        secret = self.random.random() < 0.4
        args = {"who": who.id, "name": "Hex" if secret else "Boon", "effects": [prose]}
        return (Play("effect", args, secret=secret),)

    def own_move(self):
        actor, foe = self.random.sample(self.table.gm.sheets("*characters")[:4] * 2, 2)
        return (Play("play", {"move": "Dare", "character": actor.id, "against": foe.id}),)

    def scene(self):
        language = self.table.gm.game.effect
        lasts = f" for 2 {language.periods[0]}s" if language.periods else ""
        effects = [f"{self.random.choice(['+1', '-1'])}{lasts}"] if language.units else []
        return (
            Play("scene", {"words": ["fog"], "effect": effects}, secret=self.random.random() < 0.3),
        )

    def vote(self):
        """A ballot with a line of the tour, and a tally that may have a write-in or a tie."""
        play = self.random.choice(self._plays)
        ballot = f"[ ] Go on\n    {spelled(play, self.table.gm.action(play.action))}\n[ ] Wait"
        write_in, rival = [("", 1), ("-[X] Sing\n", 1), ("", 4)][self._next % 3]
        tally = f"[X] Plan Onward\n-[X] Go on\n{write_in}4 votes\n[X] Wait\n{rival} votes"
        return ((ballot, tally),)

    def move_in(self):
        sheet = self._sheet("*sheets")
        sheets = {sheet.section: [{"name": sheet.name, "about": {"motto": "Onward"}}]}
        sheets[sheet.section] += [{"name": self._word()}] if sheet.values.get("player") else []
        return (Play("import", {"sheets": as_toml(sheets), "update": True}),)

    def amend(self):
        entries = self.table.plays()[-5:]
        if not entries:
            return None
        entry = self.random.choice(entries)
        anew = {"dice": "?"} if self.random.random() < 0.15 else {}
        return (Amend(entry.id, self.disturbed(entry.steps[0]), note="Corrected", **anew),)

    def undo(self):
        return (Undo(),)

    def redo(self):
        return (Redo(),)
