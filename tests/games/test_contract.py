"""What every action of every game must do. A new action fails here until a tour uses it."""

import contextlib
import math

import pytest
from dantian.campaign import document
from dantian.campaign.campaign import Campaign, Request, look
from dantian.campaign.catalogue import ANSWER, CANCEL, action_for
from dantian.campaign.rehearsal import rehearse
from dantian.campaign.seat import Seat, players
from dantian.campaign.views import overview
from dantian.campaign.views.entries import entry_blocks
from dantian.campaign.views.sheet import sheet_blocks
from dantian.studies.forecast import forecast
from msgspec import structs

from dantian.commands.grammar import call_options
from dantian.commands.script import read_command, split
from dantian.engine.audience import Viewer
from dantian.engine.house import house_marks
from dantian.engine.world import encode
from dantian.errors import Refused
from dantian.games import BUILT_IN, load_game
from dantian.render.text import Terminal
from tests.kit import ROOT
from tests.tours import TOURS

TRIALS = 200
SHARED = {"what-if", "odds", "simulate", "workers", "as", "gm", "format", "json", "limit"}


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_action_is_toured(id):
    toured = {call.action for tour in TOURS if tour.game == id for call in tour.calls()}
    assert set(load_game(id).actions) - toured == set()


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_action_explains_itself(id):
    game = load_game(id)
    taken = SHARED | {"campaign", "line", "without"} | {o.opts[0][2:] for o in call_options()}
    for action in game.actions.values():
        assert action.summary, action.name
        assert action.examples, action.name
        for example in action.examples:
            read_command([id, *action.name.split(), *split(example)], game)
        for parameter in action.parameters.values():
            assert parameter.help, (action.name, parameter.name)
            assert parameter.positional or parameter.word not in taken
        assert {*action.open, action.by or "*"} <= {*action.parameters, "*"}


@pytest.mark.parametrize("id", BUILT_IN)
def test_the_games_page_lists_every_action_and_house_rule(id):
    game, page = load_game(id), (ROOT / "docs" / "games" / f"{id}.md").read_text(encoding="utf-8")
    names = [*(action.name for action in game.actions.values()), *house_marks(game.rules)]
    assert [name for name in names if f"`{name}" not in page] == []


@pytest.mark.parametrize("tour", TOURS, ids=str)
def test_contract(tour):
    with Campaign.create(None, tour.world()) as campaign:
        sampled = set()
        for call in tour.calls():
            try:
                _check(campaign, call, sampled)
            except (Exception, pytest.fail.Exception) as error:
                error.add_note(f"at {tour.path.name} line {call.line}")
                raise


def _check(campaign, call, sampled):
    call, world = structs.replace(call, line=0), campaign.world()
    if call.action not in (ANSWER, CANCEL):
        unrolled = structs.replace(call, dice=None, totals=None, seed=1)
        _inputs_are_left_alone(world, unrolled)
        if call.action not in sampled:
            sampled.add(call.action)
            _odds_sum_to_one_and_match_sampling(world, unrolled)
        _players_get_an_answer_or_a_refusal(world, unrolled)
    if (call.dice, call.totals, call.seed) == (None, None, None):
        call = structs.replace(call, seed=1)
    before = campaign.store.records()
    entry = campaign.act(Request([call])).entry
    after = campaign.store.records()
    if call.action not in (ANSWER, CANCEL) and action_for(campaign.game, call.action).query:
        assert after == before
    else:
        campaign.undo()
        assert _in_order(campaign.store.records()) == _in_order(before)
        campaign.redo()
        assert _in_order(campaign.store.records()) == _in_order(after)
    _everything_can_be_shown(campaign.world(), entry)
    _export_reads_back(campaign.world())


def _in_order(stored):
    return {section: list(records.items()) for section, records in stored.items()}


def _saved(world):
    return {key: encode(world.get(key)) for key in world.every_key()}


def _inputs_are_left_alone(world, call):
    before = _saved(world)
    rehearse(call, world, 0)
    assert _saved(world) == before


def _odds_sum_to_one_and_match_sampling(world, call):
    try:
        rough = forecast(world, call, trials=10)
    except Refused as error:
        # Only a number or a text that no policy can supply excuses an action from having odds.
        if "--choose" not in str(error):
            raise
        return
    odds = forecast(world, call, otherwise=10)
    for spread in odds.spreads.values():
        assert math.fsum(spread.chances.values()) == pytest.approx(1, abs=1e-9)
    if odds.method == "exact":
        certain = all(len(spread.chances) == 1 for spread in odds.spreads.values())
        sample = rough if certain else forecast(world, call, trials=TRIALS)
        for field, spread in odds.spreads.items():
            seen = sample[field].chances if field in sample.spreads else {"none": 1}
            assert set(seen) <= set(spread.chances), field
            for value, chance in spread.chances.items():
                allowed = 5 * math.sqrt(max(chance * (1 - chance), 0) / TRIALS) + 3 / TRIALS
                assert abs(seen.get(value, 0) - chance) <= allowed, (field, value)


def _viewers(world):
    return [players(world), *(Viewer((name,)) for name in players(world).names[:2])]


def _players_get_an_answer_or_a_refusal(world, call):
    for viewer in _viewers(world)[1:]:
        with contextlib.suppress(Refused):
            look(world, Request([call], seat=Seat(viewer), what_if=True))


def _everything_can_be_shown(world, entry):
    for viewer in [None, *_viewers(world)]:
        blocks = [*entry_blocks(entry, viewer), *overview.overview_blocks(world, viewer)]
        for records in overview.known_records(world, viewer).values():
            blocks += [b for record in records for b in sheet_blocks(world, record, viewer)]
        assert Terminal(80).render(blocks)


def _export_reads_back(world):
    again = document.world_from(document.as_toml(document.export(world)))
    assert {key: again.get(key) for key in again.every_key()} == {
        key: world.get(key) for key in world.every_key()
    }
