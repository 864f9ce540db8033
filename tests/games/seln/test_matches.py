"""Whole matches."""

from collections import Counter

import pytest

from dantian.chance.sample import Sample
from dantian.dice.sources import seeded_dice
from dantian.games.seln.sheets import Cultivator, Match
from dantian.play.dice_feed import DiceFeed, Source
from dantian.play.live import Live
from dantian.play.run import run
from dantian.seat import Campaign, Play
from dantian.sheets.document import world_from
from tests.games.seln.sheets import TEAMS as TEAMS_SHEETS
from tests.kit import ROOT

CUP = ROOT / "examples" / "seln" / "cup.toml"
TEAMS = ["Otters", "Magpies"]
START = world_from(CUP.read_text(encoding="utf-8"))


def match(world, tape, **options):
    play = Play("seln.soccer.play", {"home": TEAMS[0], "away": TEAMS[1], **options})
    return run(play, world, tape)


def test_random_matches_end_and_are_sound_after_every_round():
    for seed in range(25):
        world, tape = START, Sample(str(seed))
        for _ in range(100):
            played = match(world, tape, random=TEAMS, rounds=1)
            world, state = played.table.world, played.table.the(Match)
            for player in (player for squad in state.squads for player in squad.players):
                sheet = played.table.get(Cultivator, player.name)
                assert all(0 <= n <= sheet.charge_max[e] for e, n in sheet.charge.items()), seed
                assert player.out or player.zone not in state.destroyed, seed
            assert state.referee not in state.destroyed, seed
            if state.winner:
                break
        assert state.winner, seed


@pytest.mark.parametrize(("coached", "random"), [TEAMS, TEAMS[::-1]])
def test_the_coach_beats_random_play(coached, random):
    winners = [match(START, Sample(str(seed)), random=[random]).result.winner for seed in range(25)]
    assert winners.count(coached) >= 19


def test_coaches_finish_their_matches_and_either_can_win():
    winners = {match(START, Sample(str(seed))).result.winner for seed in range(12)}
    assert winners - {"draw"} == set(TEAMS)


def test_stopping_after_each_round_changes_nothing():
    for seed in range(4):
        whole, tape = match(START, Sample(str(seed))), Sample(str(seed))
        played = match(START, tape, rounds=1)
        while played.result.winner == "undecided":
            played = match(played.table.world, tape, rounds=1)
        assert played.table.the(Match) == whole.table.the(Match)


def test_a_round_is_played_decision_by_decision_and_survives_an_export(start):
    gm = start(CUP)
    gm("seln soccer start Otters Magpies --coach Magpies")
    asked = gm.pending("seln soccer round --seed 1")
    gm = start(gm.text("export"))
    assert gm("show")["waiting"][0]["options"] == asked["options"]
    statuses = [gm.run("answer auto").status]
    while statuses[-1] == 3:
        statuses.append(gm.run("answer auto").status)
    assert (statuses[-1], len(statuses) >= 5) == (0, True)
    assert gm.result("seln soccer status")["rounds"] == 1
    assert gm.result("seln soccer play --seed 1")["winner"] != "undecided"


def test_the_board_draws_the_pitch(start):
    gm = start(CUP)
    gm("seln soccer play Otters Magpies --rounds 4 --seed 1")
    board = gm.text("show --as Sorrel")
    for drawn in ("After round 4", "Otters goal", "destroyed", "Favor", "← Flint"):
        assert drawn in board


def test_a_match_traces_its_difficulties_unless_they_are_hidden(start):
    gm = start(CUP)
    gm("seln soccer start Otters Magpies --coach Otters --coach Magpies")
    line = "seln soccer round --seed 1 --as Sorrel"
    assert "against 11 (the referee)" in gm.text(line)
    assert "(the referee)" not in gm.text(line, "--rule", "open_difficulties=false")


class ByLabel(Sample):
    """Each roll's dice hang on its label, and not on when it is made. If `mirrored`, the dice that
    pick a player or a field are turned round, to pick the same one from the other end."""

    def __init__(self, seed, *, mirrored):
        super().__init__(seed)
        self.seed, self.mirrored, self.made = seed, mirrored, Counter()

    def draw(self, draw, label, to=None):
        self.made[label] += 1
        value = draw.read(seeded_dice(f"{self.seed} {label} {self.made[label]}"))
        if self.mirrored and label in ("Referee", "Red flag"):
            value = (value + 4) % 10 + 1
        return 7 - value if self.mirrored and label == "Which field falls" else value, None


def mirrors(seed, *rules):
    one, other = (
        run(
            Play("seln.soccer.play", {"home": home, "away": away}, rules=rules),
            START,
            ByLabel(str(seed), mirrored=home != TEAMS[0]),
        ).result
        for home, away in (TEAMS, TEAMS[::-1])
    )
    return one == other


def test_a_match_ends_the_same_with_the_teams_swapped():
    assert [seed for seed in range(30) if not mirrors(seed)] == []


def test_it_does_not_when_teams_act_in_turn():
    assert not all(mirrors(seed, "teams_act=in turn") for seed in range(5))


def test_the_board_is_true_at_every_question_and_no_prompt_draws_it(start):
    gm = start(TEAMS_SHEETS)
    gm("seln soccer start Home Away")
    gm("set match away.players.Zb.out=exhausted home.players.As.zone='away goal'")
    answers = " ".join(f"--choose {answer}" for answer in [*["stay"] * 5, "score"])
    shot = '--outcome "As shoots=success" --order "Zs: stay"'
    ran = gm.run(f"seln soccer round {shot} {answers} --totals 1,20,2")
    assert (ran.status, "Home goal" in ran.out) == (3, False)
    assert "Round 1, Strikers: Home 1, Away 0. At decides." in gm.text("show --as As")
    assert gm.show("As")["charge"]["fire"] == 3
    assert "waits for choice" in gm.refused("seln soccer abandon")
    gm("cancel")
    assert (gm.show("match")["home"]["score"], gm.show("As")["charge"]["fire"]) == (0, 4)


def test_a_whole_match_is_told_by_its_turning_points():
    for seed in range(3):
        played = match(START, Live(DiceFeed(Source.seeded(seed)), ()))
        told = [block for block in played.table.blocks if block.role == "outcome"]
        whistle, points, ending = told
        assert (whistle.text, len(points.rows) < 15) == ("The whistle blows.", True)
        assert f"{played.result.winner} win" in ending.text
        goals = sum(row[2].count("scores") for row in points.rows)
        assert goals == sum(played.result.score.values())


def test_a_player_leaves_orders_which_only_their_team_hears(start):
    gm = start(CUP)
    gm("set Flint player=true")
    gm("seln soccer start Otters Magpies --coach Otters --coach Magpies")
    with Campaign.open(gm.path) as campaign:
        seat = campaign.seat("Sorrel")
        offered = {offer.label: offer for offer in seat.offers().offers}
        assert "Soccer order: score" not in offered
        offer = offered["Soccer order: reinforce Dunnock"]
        seat.request(Play(offer.action, offer.args))
    assert "reinforce" in gm.text("log --as Yarrow")
    assert "orders" not in (gm.text("log --as Flint") + gm.text("show Sorrel --as Flint")).lower()
    gm("set Dunnock name=Wagtail")
    assert gm.show("Sorrel")["orders"] == [{"topic": "strike", "pick": "Wagtail"}]


def test_a_board_survives_a_player_who_is_hidden_or_disguised(start):
    gm = start(CUP)
    gm("seln soccer start Otters Magpies")
    gm.pending("seln soccer round")
    gm("set Flint hidden=true")
    gm("set Jay alias=Masked")
    board = gm.text("show --as Sorrel")
    assert ("Flint" in board, "Jay" in board, "Masked" in board) == (False, False, True)
