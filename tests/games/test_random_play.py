"""Long random sequences of actions, edits, undo and redo, in every game."""

import contextlib
from random import Random

import pytest
from dantian.campaign import document
from dantian.campaign.amend import amend, entry_to_amend, untyped
from dantian.campaign.campaign import Campaign, Request
from dantian.campaign.seat import players
from dantian.campaign.views import overview
from dantian.campaign.views.sheet import gauges_of
from dantian.campaign.waiting import all_waiting
from dantian.engine.report import Call
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from msgspec import structs

from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import Choice, Flag, Named, Number
from dantian.errors import Refused
from dantian.games import BUILT_IN, load_game
from tests.tours import TOURS

randoms = st.integers(0, 2**32).map(Random)


def numbers_in(values, path=""):
    for key, value in values.items():
        if isinstance(value, dict):
            yield from numbers_in(value, f'{path}"{key}".')
        elif isinstance(value, int):
            yield f'{path}"{key}"', value


class Play(RuleBasedStateMachine):
    """Plays a tour out of order, with its arguments disturbed."""

    def __init__(self, id):
        super().__init__()
        self.game, self.campaign = load_game(id), None
        self.tours = [tour for tour in TOURS if tour.game == id]

    @initialize(random=randoms)
    def begin(self, random):
        tour = random.choice(self.tours)
        self.campaign = Campaign.create(None, tour.world())
        self.calls = [structs.replace(c, line=0, dice=None, totals=None) for c in tour.calls()]
        self.next = 0

    def attempt(self, call, random):
        before, last = self.campaign.store.records(), self.campaign.history.last
        held = all_waiting(self.campaign.world())
        try:
            self.campaign.act(Request([structs.replace(call, seed=random.randrange(1000))]))
        except Refused:
            assert self.campaign.store.records() == before
            assert held or self.campaign.history.last == last, f"refused after the dice: {call}"

    @rule(random=randoms)
    def go_on(self, random):
        for _ in range(4):
            self.attempt(self.calls[self.next % len(self.calls)], random)
            self.next += 1
            self.answer(random)

    @rule(random=randoms)
    def improvise(self, random):
        call, world = random.choice(self.calls), self.campaign.world()
        args = dict(call.args)
        action = self.game.actions.get(call.action)
        for name, parameter in action.parameters.items() if action else ():
            match parameter.item if random.random() < 0.2 else None:
                case Named() as named:
                    args[name] = random.choice(
                        [n for s in named.sections for n in world.names(s)] or ["x"]
                    )
                case Choice() as choice:
                    args[name] = random.choice(choice.words)
                case Number():
                    args[name] = random.choice([0, 1, 2, 3, 7])
                case Flag():
                    args[name] = True
        self.attempt(structs.replace(call, args=args), random)

    @rule(random=randoms)
    def answer(self, random):
        for id, held in list(all_waiting(self.campaign.world()).items())[:1]:
            question = held.question
            value = {"pick": random.choice(question.options or [""]), "number": str(question.low)}
            args = {"id": id, "value": value.get(question.kind, "auto")}
            self.attempt(Call("cancel" if random.random() < 0.1 else "answer", args), random)

    @rule(random=randoms)
    def edit(self, random):
        world = self.campaign.world()
        section, name = random.choice([key for key in world.every_key() if key[0] != "waiting"])
        target, numbers = (
            f"{section}:{name}" if name else section,
            [*numbers_in(plain(world.get((section, name))))],
        )
        if not numbers or random.random() < 0.15:
            self.attempt(Call("remove", {"name": target}), random)
        elif random.random() < 0.1:
            self.attempt(Call("set", {"name": target, "fields": [f"name={name} II"]}), random)
        else:
            path, old = random.choice(numbers)
            new = (
                not old if isinstance(old, bool) else random.choice([0, old - 1, old + 1, old + 2])
            )
            self.attempt(Call("set", {"name": target, "fields": [f"{path}={new}"]}), random)

    @rule(steps=st.integers(1, 3), forwards=st.booleans())
    def undo_and_redo(self, steps, forwards):
        before, undone = self.campaign.store.records(), 0
        while undone < steps and self.campaign.history.head:
            self.campaign.undo()
            undone += 1
        for _ in range(undone if forwards else 0):
            self.campaign.redo()
        assert not forwards or self.campaign.store.records() == before

    @rule(back=st.integers(0, 3))
    def amend_to_the_same(self, back):
        history, before = self.campaign.history, self.campaign.store.records()
        number = history.head
        for _ in range(back):
            number = number and history.parent(number)
        with contextlib.suppress(Refused):
            entry = entry_to_amend(history, number)
            amend(self.campaign, entry, untyped(entry))
        after = self.campaign.store.records()
        assert after | {"waiting": {}} == before | {"waiting": {}}

    @rule()
    def look(self):
        world = self.campaign.world()
        again = document.world_from(document.as_toml(document.export(world)))
        assert [again.get(key) for key in again.every_key()] == [
            world.get(key) for key in world.every_key()
        ]
        # Reading back refuses a negative stock; the gauges cover those that are derived.
        for records in overview.known_records(world, None).values():
            assert all(gauge.value >= 0 for r in records for gauge in gauges_of(world, r, None))
        for viewer in (None, players(world)):
            assert list(overview.overview_blocks(world, viewer))

    def teardown(self):
        if self.campaign:
            with self.campaign:
                self.look()


@pytest.mark.parametrize("id", BUILT_IN)
def test_nothing_crashes_and_the_state_stays_sound(id):
    run_state_machine_as_test(
        lambda: Play(id), settings=settings(max_examples=6, stateful_step_count=80)
    )
