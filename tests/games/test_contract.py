"""What every action of every game must do. A new action fails here until a tour uses it."""

import contextlib
import math
import re

import pytest
from msgspec import structs

from dantian.commands.grammar import call_options
from dantian.commands.script import read_command, split
from dantian.engine.schema.plain import plain
from dantian.errors import Refused
from dantian.games import BUILT_IN, load_game
from dantian.play.rehearsal import rehearse
from dantian.render.text import Terminal
from dantian.seat import Campaign, Play, Redo, Undo
from dantian.sheets import document
from tests.kit import ROOT
from tests.tours import TOURS

TRIALS = 200
SHARED = {"what-if", "odds", "simulate", "workers", "as", "gm", "format", "json", "limit", "out"}


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_action_is_toured(id):
    toured = {getattr(c, "action", "") for tour in TOURS if tour.game == id for c in tour.calls()}
    assert set(load_game(id).actions) - toured == set()


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_action_explains_itself(id):
    game = load_game(id)
    taken = SHARED | {"campaign", "line", "without"} | {o.opts[0][2:] for o in call_options()}
    for action in game.actions.values():
        assert action.summary, action.name
        assert action.examples, action.name
        assert action.book, f"{action.name} names no heading of the rule text"
        for example in action.examples:
            read_command([id, *action.name.split(), *split(example)], game)
        for parameter in action.parameters.values():
            assert parameter.help, (action.name, parameter.name)
            assert parameter.positional or parameter.word not in taken
        assert {*action.open, action.by or "*"} <= {*action.parameters, "*"}


@pytest.mark.parametrize("id", BUILT_IN)
def test_no_message_names_a_flag_or_a_command(id):
    """A browser shows these too. Only a docstring's example is in the words of the shell."""
    for path in (ROOT / "src" / "dantian" / "games" / id).rglob("*.py"):
        source = re.sub(r'Example:\n.*?"""', "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        assert re.findall(rf"(?<![\w-])--[a-z][\w-]+|`(?:dantian|{id}) [a-z]+", source) == [], (
            path.name
        )


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_house_rule_says_what_it_does_and_why(id):
    with Campaign.blank(None, load_game(id)) as campaign:
        rules = campaign.seat().rules().rules
    assert [key for key, rule in rules.items() if not (rule.says and rule.why)] == []


@pytest.mark.parametrize("tour", TOURS, ids=str)
def test_contract(tour):
    with Campaign.create(None, tour.sheets()) as campaign:
        sampled = set()
        for number, call in enumerate(tour.calls()):
            try:
                _check(campaign, structs.replace(call, line=0), sampled)
                if number % 12 == 0:
                    _what_is_offered_is_legal(campaign)
            except (Exception, pytest.fail.Exception) as error:
                error.add_note(f"at {tour.path.name} line {call.line}")
                raise


def _world(campaign):
    return campaign._chronicle.world()


def _players(campaign):
    return [campaign.seat(sheet.name) for sheet in _world(campaign).players()[:2]]


def _check(campaign, call, sampled):
    gm, plays = campaign.seat(), isinstance(call, Play)
    if plays:
        unrolled = structs.replace(call, dice=None, totals=None, seed=1)
        _inputs_are_left_alone(_world(campaign), unrolled)
        if call.action not in sampled:
            sampled.add(call.action)
            _odds_sum_to_one_and_match_sampling(gm.studies, unrolled)
        for seat in _players(campaign):
            with contextlib.suppress(Refused):
                seat.request(Play(call.action, call.args), what_if=True)
    before = list(_world(campaign).rows.items())
    gm.request(call if call.brings_dice else structs.replace(call, seed=1))
    after = list(_world(campaign).rows.items())
    if plays and gm.action(call.action).query:
        assert after == before
    else:
        gm.request(Undo())
        assert list(_world(campaign).rows.items()) == before
        gm.request(Redo())
        assert list(_world(campaign).rows.items()) == after
    _everything_can_be_shown(campaign)
    _export_reads_back(_world(campaign))


def _what_is_offered_is_legal(campaign):
    """The last offer of each action is played from a real player's seat, and taken back."""
    for seat in _players(campaign)[:1]:
        for offer in {offer.action: offer for offer in seat.offers().offers}.values():
            try:
                seat.request(Play(offer.action, offer.args))
            except Refused as error:
                if "does not know" not in str(error):
                    raise AssertionError(f"{offer.label}: {error}") from None
            else:
                campaign.seat().request(Undo())


def _inputs_are_left_alone(world, call):
    before = {key: plain(world.get(key)) for key in world.every_key()}
    rehearse(call, world, 0)
    assert {key: plain(world.get(key)) for key in world.every_key()} == before


def _odds_sum_to_one_and_match_sampling(studies, call):
    try:
        rough = studies.odds(call, trials=10)
    except Refused as error:
        # Only a number or a text that no policy can supply excuses an action from having odds.
        if "choose" not in [way.option for way in error.ways]:
            raise
        return
    odds = studies.odds(call, otherwise=10)
    for spread in odds.spreads.values():
        assert math.fsum(spread.chances.values()) == pytest.approx(1, abs=1e-9)
    if odds.method == "exact":
        certain = all(len(spread.chances) == 1 for spread in odds.spreads.values())
        sample = rough if certain else studies.odds(call, trials=TRIALS)
        for field, spread in odds.spreads.items():
            seen = sample[field].chances if field in sample.spreads else {"none": 1}
            assert set(seen) <= set(spread.chances), field
            for value, chance in spread.chances.items():
                allowed = 5 * math.sqrt(max(chance * (1 - chance), 0) / TRIALS) + 3 / TRIALS
                assert abs(seen.get(value, 0) - chance) <= allowed, (field, value)


def _everything_can_be_shown(campaign):
    for seat in [campaign.seat(), campaign.reader(), *_players(campaign)]:
        views = [seat.log(1), seat.overview(), *seat.sheets("*sheets")]
        assert Terminal(80).render(block for view in views for block in view.blocks())


def _export_reads_back(world):
    again = document.world_from(document.as_toml(document.export(world)))
    assert {key: again.get(key) for key in again.every_key()} == {
        key: world.get(key) for key in world.every_key()
    }
