"""What a player sees must not depend on a secret, and a player acts for one character alone."""

import pytest

from dantian.errors import Forbidden, Refused
from dantian.seat import Answer, Campaign, Cancel, Play
from tests.sheets import ATTACK, CYCLE, QUEST

HIDDEN = '\n[[wonders]]\nname = "Sprite Cave"\naspects = ["shadow"]\nrating = 7\nhidden = true\n'
LOOKS = [
    "show", "show Ruan", "show Spri", "show 'Sprite Cavern'", "export", "log", "unending status",
    "unending clash Crane Crane --odds", "unending clash Crane Crane --what-if --seed 1",
    "unending clash bare Crane --totals 1,1", "unending duel Mei Ruan --odds",
    "unending cycle Mei --at Spri --odds", "plan --do 'unending check Ruan Tea'",
    "sweep unending duel Mei Ruan --vary Mei.anam=1..2",
]  # fmt: skip


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("format", ["text", "markdown"])
def test_two_campaigns_that_differ_in_secrets_look_the_same(start, look, format):
    other = QUEST.replace("anam = 19", "anam = 15").replace("Owl", "Fox") + HIDDEN
    seen = []
    for sheets in (QUEST, other):
        gm = start(sheets)
        gm("unending fight Mei Ruan")
        gm("roll 1d1000 --secret")
        seen.append(gm.run(f"{look} --as Mei --format {format}"))
    assert seen[0] == seen[1]


def test_the_gm_sees_it_all_and_a_post_does_not(quest):
    quest("roll 1d6 --secret --note Ambush")
    assert "Owl" in quest.text("show Ruan")
    assert "Ambush" in quest.text("log --format bbcode --gm")
    for post in (
        "show Ruan --format bbcode",
        "log --format discord",
        "post",
        "show --format markdown",
    ):
        assert not {"Owl", "Ambush", "19"} & set(quest.text(post).split())


def as_player(gm, name, call):
    with Campaign.open(gm.path) as campaign:
        return campaign.seat(name).request(call)


ARGS = {"artist": "Mei", "at": "Spring"}


@pytest.mark.parametrize(
    "call",
    [
        Play("unending.cycle", ARGS | {"artist": "Ruan"}),
        Play("unending.cycle", ARGS | {"modifier": ["luck=+9"]}),
        Play("unending.cycle", ARGS, dice="9,9,9,9"),
        Play("unending.cycle", ARGS, totals="9"),
        Play("unending.cycle", ARGS, seed=1),
        Play("unending.cycle", ARGS, rules=("rounding=up",)),
        Play("unending.cycle", ARGS, choose=("x",)),
        Play("unending.cycle", ARGS, secret=True),
        Play("unending.week"),
        Play("set", {"name": "Mei", "fields": ["anam=30"]}),
        Cancel(),
    ],
)
def test_a_player_cannot_use_the_gms_hand(quest, call):
    with pytest.raises(Forbidden):
        as_player(quest, "Mei", call)
    assert as_player(quest, "Mei", Play("unending.cycle", ARGS)).entry == 1


def test_a_player_answers_only_their_own_question(vault):
    vault.pending(f"{ATTACK} --dice 5,5")
    with pytest.raises(Refused):
        as_player(vault, "Ash", Answer("none"))
    assert as_player(vault, "Brand", Answer("Ward")).result["damage"] == 1


def test_a_player_has_odds_on_what_they_know(quest):
    assert quest.odds(f"{CYCLE} --as Mei") == quest.odds(CYCLE)
