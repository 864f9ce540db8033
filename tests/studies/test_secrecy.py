"""Two campaigns that differ only in their secrets answer a player and a reader alike."""

import pytest

from dantian.chance.odds_data import odds_json
from dantian.chance.odds_text import odds_blocks
from dantian.commands.script import read_play
from dantian.errors import Refused
from dantian.seat import Campaign
from tests.kit import GM
from tests.sheets import CYCLE, QUEST

WEEK = "unending week"
SECRETS = """
[[artists]]
name = "Owl"
hidden = true
player = false
anam = 3

[[techniques]]
name = "Night Talon"
hidden = true
type = "warrior"
grade = 1
aspects = { air = 5 }
cost = 1
phases = 2

[[wonders]]
name = "Spring of Owls"
hidden = true
aspects = ["air"]
rating = 9
"""
BALLOT = f"""[ ] Cycle
{CYCLE}
{{}}
[ ] Swallow
unending pill Mei Dew
[ ] Follow the lantern (blind)
{{}}
"""


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    plain, deep = GM.start(folder, QUEST), GM.start(folder, QUEST + SECRETS)
    deep("set Ruan anam=2 drive=3 stress.physical=2 counters.debts=4 notes=Turned")
    ballots = ("", ""), ("set Mei anam+=9", "unending cycle Mei --at 'Spring of Owls'")
    for gm, secrets in zip((plain, deep), ballots, strict=True):
        gm("set Mei skills.Cycling.level=1")
        (folder / "ballot.txt").write_text(BALLOT.format(*secrets))
        gm("ballot --picks 2", folder / "ballot.txt")
    with Campaign.open(plain.path) as first, Campaign.open(deep.path) as second:
        yield first, second


def planned(script, **how):
    def ask(seat):
        found = seat.studies.plans({"A": script}, seed=1, cap=2, **how)
        return list(odds_blocks(*found)), [*map(odds_json, found)]

    return ask


def swept(command, *vary, **how):
    def ask(seat):
        found = seat.studies.sweep(read_play(command, seat.game, whole=False), vary, **how)
        return list(found.blocks()), list(found.rows())

    return ask


def searched(until, **how):
    def ask(seat):
        found = seat.studies.best(until, effort=0.1, trials=10, cap=6, **how)
        return list(found.blocks()), found.json()

    return ask


ANSWERED = [
    planned(f"{CYCLE}\n{WEEK}"),
    planned(f"{CYCLE}\n{WEEK}", until="anam>=12 or ready to ascend"),
    planned(f"if Spr.rating>5: {CYCLE}", watch=["Spring.drawn"]),
    swept(CYCLE, "Mei.drive=1,2"),
    swept(CYCLE, "Spring.rating=1,2", "rules.rounding=up,down"),
    swept(CYCLE, "times=1,2", watch=["anam"]),
    searched("anam>=22"),
]
REFUSED = [
    planned(CYCLE, until="Ruan.anam>=5"),
    planned(CYCLE, until="Ruan.counters.debts>=1"),
    planned(CYCLE, until="Ruan debts>=1"),
    planned(CYCLE, until="Owl.anam>=1"),
    planned(CYCLE, watch=["Ruan.notes.x"]),
    planned(f"if Ruan.drive>2: {CYCLE}"),
    planned("unending cycle Ruan --at Spring"),
    planned("unending cycle Mei --at 'Spring of Owls'"),
    planned("unending duel Mei Ruan"),
    planned("set Mei relationships.Owl=1\nunending cycle Owl"),
    swept(CYCLE, "Ruan.anam=1,2"),
    swept(CYCLE, "Mei.techniques.Night Talon=1"),
    swept(CYCLE, "Mei.name=Owl"),
    swept(CYCLE, "at=Spring of Owls"),
    swept(CYCLE, "times=1", watch=["Ruan.anam"]),
    searched("Ruan.anam>=5"),
    searched("anam>=22", after="unending cycle Owl"),
]


def answers(twins, ask, player):
    told = []
    for campaign in twins:
        try:
            told.append(ask(campaign.seat("Mei") if player else campaign.reader()))
        except Refused as error:
            told.append(str(error))
    return told


@pytest.mark.parametrize("player", [True, False])
@pytest.mark.parametrize("ask", ANSWERED + REFUSED)
def test_nothing_that_a_seat_is_told_depends_on_a_secret(twins, ask, player):
    plain, deep = answers(twins, ask, player)
    assert plain == deep
    assert isinstance(plain, str) == (ask in REFUSED), plain


def test_the_gm_is_told_differently(twins):
    plain, deep = (searched("anam>=22")(campaign.seat()) for campaign in twins)
    assert plain != deep


def test_a_reader_gets_the_gms_figures_for_what_is_no_secret(twins):
    gm, reader = (ANSWERED[1](seat)[1][0] for seat in (twins[1].seat(), twins[1].reader()))
    assert reader["odds"]["repeats"]["distribution"] == pytest.approx(
        gm["odds"]["repeats"]["distribution"]
    )
