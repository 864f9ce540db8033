"""The duel solver, against a brute force that shares no code with it, and against real play."""

import math
import random
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import pytest

from dantian.engine import Table
from dantian.games.unending.combat.advice import guide_for
from dantian.games.unending.combat.fighter import Health, Means
from dantian.games.unending.combat.odds import resolution
from dantian.games.unending.combat.odds.outlook import outlook, outlook_by
from dantian.games.unending.combat.odds.solution import EXACT, Solution
from dantian.games.unending.sheets import Artist
from dantian.seat import Campaign, Play
from dantian.sheets.document import world_from

BEATS = {"archer": "defender", "defender": "warrior", "warrior": "archer", "monk": "scholar"}
BARE = ("bare", "", 0, 1, 0)


@dataclass(frozen=True)
class Side:
    moves: tuple  # Each is a name, type, grade, dice and cost.
    anam: int
    threshold: int
    hardness: int
    boxes: tuple  # Physical and mental.


@dataclass(frozen=True)
class Duel:
    sides: tuple
    tally_carries: bool
    tie_passes_tempo: bool
    must_use_technique: bool

    @staticmethod
    def drawn(seed):
        draw = random.Random(seed)

        def side(name):
            kinds = draw.sample([*BEATS, "scholar"], 2)
            moves = tuple(
                (f"{name} {kind}", kind, draw.randint(2, 5), draw.randint(2, 4), draw.randint(0, 2))
                for kind in kinds
            )
            boxes = draw.choice([(2, 1), (1, 2), (2, 2)])
            return Side(
                moves, draw.randint(1, 3), draw.randint(2, 3), draw.choice([0, 0, 1]), boxes
            )

        return Duel((side("A"), side("B")), *(draw.random() < 0.5 for _ in range(3)))

    def sheets(self):
        lines = ['game = "unending"', "[rules]"]
        for rule in ("tally_carries", "tie_passes_tempo", "must_use_technique"):
            lines.append(f"{rule} = {getattr(self, rule)}")
        for name, side in zip("AB", self.sides, strict=True):
            lines += ["[[artists]]", f'name = "{name}"', f"anam = {side.anam}"]
            lines += [f"hardness = {side.hardness}"]
            lines += [f'techniques."{move[0]}" = 1' for move in side.moves]
            keys = ("damage_threshold", "physical_boxes", "mental_boxes")
            for key, value in zip(keys, (side.threshold, *side.boxes), strict=True):
                lines.append(f'overrides.{key} = {{ value = {value}, why = "small" }}')
            for move, kind, grade, dice, cost in side.moves:
                lines += ["[[techniques]]", f'name = "{move}"', f'type = "{kind}"', "phases = 1"]
                lines += [f"grade = {grade}", f"aspects.fire = {dice}", f"cost = {cost}"]
        return "\n".join(lines)

    def position(self):
        table = Table(world_from(self.sheets()))
        return guide_for(table, tuple(table.all(Artist))).start


@cache
def successes(dice, grade):
    die = Counter()
    for tens in range(13):
        for face in range(1, 10):
            die[tens + (face >= 10 - grade) - (face == 1)] += 0.1 ** (tens + 1)
    total = {0: 1.0}
    for _ in range(dice):
        before, total = total, Counter()
        for net, chance in before.items():
            for more, its in die.items():
                total[net + more] += chance * its
    return [(max(net, 0), chance) for net, chance in total.items()]


@cache
def margins(ours, theirs):
    def score(net, move, against):
        return math.ceil(net * 1.5) if BEATS.get(move[1]) == against[1] else net

    leads = Counter()
    for a, p in successes(ours[3], ours[2]):
        for b, q in successes(theirs[3], theirs[2]):
            # No threshold here is above 3, so every lead of 6 or more does the same.
            leads[max(min(score(a, ours, theirs) - score(b, theirs, ours), 6), -6)] += p * q
    return leads


class BruteForce:
    """A's chance from each state: for each side, its anam, its boxes left and the tally against it.

    `narrow` can cut down the picks that a side considers.
    """

    def __init__(self, duel, narrow=lambda state, tempo, side, options, against: options):
        self.duel, self.narrow, self.values = duel, narrow, cache(self._values)
        self.start = tuple((side.anam, side.boxes, 0) for side in duel.sides)

    def options(self, state, side):
        paid = [move for move in self.duel.sides[side].moves if move[4] <= state[side][0]]
        return paid if paid and self.duel.must_use_technique else [*paid, BARE]

    def after(self, state, moves, lead):
        state = [(anam - move[4], *rest) for (anam, *rest), move in zip(state, moves, strict=True)]
        loser = int(lead > 0)
        sheet, (anam, boxes, tally) = self.duel.sides[loser], state[loser]
        if abs(lead) > sheet.hardness:
            tally += abs(lead)
        if tally >= sheet.threshold:
            mental = moves[1 - loser][1] in ("monk", "scholar")
            boxes = (boxes[0] - (not mental), boxes[1] - mental)
            tally = min(tally - sheet.threshold, sheet.threshold - 1) * self.duel.tally_carries
        state[loser] = anam, boxes, tally
        return tuple(state)

    def weigh(self, state, tempo, pick, answer):
        """The value of the ways out of this state, and the chances of staying, by tempo."""
        moves = (answer, pick) if tempo else (pick, answer)
        out, stay = 0.0, [0.0, 0.0]
        for lead, chance in margins(*moves).items():
            holder = int(lead < 0) if lead else tempo ^ self.duel.tie_passes_tempo
            if (later := self.after(state, moves, lead)) == state:
                stay[holder] += chance
            else:
                out += chance * self.values(later)[holder]
        return out, *stay

    def _values(self, state):
        for side, (_, boxes, _) in enumerate(state):
            if 0 in boxes:
                return side, side
        tables = [
            [
                [
                    self.weigh(state, tempo, pick, answer)
                    for answer in self.narrow(
                        state, tempo, 1 - tempo, self.options(state, 1 - tempo), pick
                    )
                ]
                for pick in self.narrow(state, tempo, tempo, self.options(state, tempo), None)
            ]
            for tempo in (0, 1)
        ]
        a, b, before = 0.5, 0.5, (9, 9)
        while abs(a - before[0]) + abs(b - before[1]) > 1e-12:
            before = a, b
            a = max(min(out + x * a + y * b for out, x, y in row) for row in tables[0])
            b = min(max(out + x * a + y * b for out, x, y in row) for row in tables[1])
        return a, b


def at(start, state, tempo):
    corners = (
        replace(corner, means=Means((), anam), health=Health((*boxes, 2)), tally=tally)
        for corner, (anam, boxes, tally) in zip(start.corners, state, strict=True)
    )
    return replace(start, corners=tuple(corners), tempo=tempo)


@pytest.mark.parametrize("seed", range(14))
def test_every_pick_and_answer_agrees_with_brute_force(seed):
    duel = Duel.drawn(seed)
    brute, start = BruteForce(duel), duel.position()
    values = brute.values(brute.start)
    for tempo in (0, 1):
        chances = outlook(replace(start, tempo=tempo)).answers
        for pick in brute.options(brute.start, tempo):
            for answer in brute.options(brute.start, 1 - tempo):
                out, x, y = brute.weigh(brute.start, tempo, pick, answer)
                wanted = abs(tempo - (out + x * values[0] + y * values[1]))
                assert chances[pick[0]][answer[0]] == pytest.approx(wanted, abs=1e-8)


@pytest.mark.parametrize(("seed", "side"), [(1, 0), (2, 1), (3, 0), (5, 1)])
def test_no_policy_beats_it(seed, side):
    """Against the solver's picks, the best of all replies gets only the value of the duel."""
    duel = Duel.drawn(seed)
    start = duel.position()
    solution = Solution.of(start, EXACT)

    def narrow(state, tempo, picker, options, against):
        if picker != side:
            return options
        chances = outlook_by(at(start, state, tempo), solution, resolution.LADDER[0]).answers
        if against:
            return [min(options, key=lambda move: chances[against[0]][move[0]])]
        return [max(options, key=lambda move: min(chances[move[0]].values()))]

    brute = BruteForce(duel, narrow)
    promised = outlook(start).chance
    assert brute.values(brute.start)[0] == pytest.approx(promised, abs=1e-8)


def test_the_middle_of_a_fight_agrees_with_brute_force(start):
    duel = replace(Duel.drawn(4), tally_carries=False)
    duel = replace(duel, sides=tuple(replace(s, boxes=(2, 2), threshold=3) for s in duel.sides))
    fight = '[fight]\nfirst = "A"\nsecond = "B"\n'
    bout = 'bouts = [{ pair = ["B", "A"], tempo = "B", tallies = [2, 1] }]'
    gm = start(f"{duel.sheets()}\n{fight}{bout}")
    gm("set B stress.physical=1")
    state = (duel.sides[0].anam, (2, 2), 2), (duel.sides[1].anam, (1, 2), 1)
    wanted = BruteForce(duel).values(state)[1]
    for line in ("unending duel", "unending duel B A"):
        assert gm.odds(line)["winner"]["distribution"]["A"] == pytest.approx(wanted, abs=1e-8)


@pytest.fixture
def rivals(gm):
    """The quest's rivals, with skills to fall back on so that their duels are short."""
    for name in ("Zi", "Teng"):
        gm(f"set {name} stress.physical=2", 'skills.Fist={ level = 20, attribute = "strength" }')
        gm(f"set {name} fights_with=Fist")
    return gm


def zi_wins(gm, options):
    played = gm(f"unending duel Zi Teng {options} --workers 1 --seed 1")
    return played["odds"]["winner"]["distribution"]["Zi Chen"]


def test_it_agrees_with_the_real_rules_played_out(rivals):
    rivals("set Sandal type=sage cost=0 aspects.wood=31")
    rivals("set Zi hardness=1")
    exact = zi_wins(rivals, "--odds")
    assert 0.2 < exact < 0.8
    assert zi_wins(rivals, "--simulate 150") == pytest.approx(exact, abs=0.11)


def test_a_simpler_policy_does_no_better(rivals):
    # Each has a cheap technique that is nearly as good as their dear one.
    rivals("set Monsoon grade=4")
    rivals("set Humming grade=4 aspects.wood=38")
    rivals("set Viper grade=4 aspects.poison=40 cost=12 type=soul")
    rivals("set Sandal grade=4 aspects.wood=38 cost=6")
    exact = zi_wins(rivals, "--odds")
    assert (
        zi_wins(rivals, "--first greedy --odds") < exact < zi_wins(rivals, "--second greedy --odds")
    )
    assert zi_wins(rivals, "--first random --simulate 40") < exact + 0.15


@pytest.mark.parametrize("points", [None, 40])
def test_a_duel_past_the_budget_is_approximate_and_within_its_error(rivals, monkeypatch, points):
    rivals("set Zi anam=62")
    rivals("set Teng anam=71")
    rivals("set Sandal aspects.wood=24")
    exact = zi_wins(rivals, "--odds")
    rung = next(rung for rung in resolution.LADDER if rung.levels and rung.points == points)
    monkeypatch.setattr(resolution, "LADDER", [rung])
    # A rule that changes nothing in a duel, so that the exact answer is not remembered.
    rivals(f"rules set usual_insights {points or 9}")
    odds = rivals("unending duel Zi Teng --odds")
    seen = odds["odds"]["winner"]["distribution"]["Zi Chen"]
    assert (odds["method"], 0.1 < exact < 0.9) == ("approximate", True)
    assert 0 < abs(seen - exact) <= odds["error"]
    assert max(rivals.result("unending advise Zi Teng")["picks"].values()) == pytest.approx(seen)
    assert f"{seen:.0%} (within" in rivals.text("unending fight Zi Teng") + rivals.text(
        "unending status"
    )


def test_advice_ranks_picks_and_answers_by_the_duels_odds(rivals):
    advice = rivals.result("unending advise Zi Teng")
    assert (advice["method"], advice["tempo"]) == ("exact", "Zi Chen")
    assert advice["picks"][advice["best"]] == pytest.approx(zi_wins(rivals, "--odds"))
    for pick, answers in advice["answers"].items():
        assert list(answers.values()) == sorted(answers.values(), reverse=True)
        assert next(iter(answers.values())) == pytest.approx(1 - advice["picks"][pick])


def test_odds_past_the_solver_are_simulated(gm):
    gm("set Kong hardness=90")
    gm("set Tortoise hardness=90")
    gm("rules set stalemate 1")
    with Campaign.open(gm.path) as campaign:
        play = Play("unending.duel", {"artists": ["Kong", "Tortoise"]})
        odds = campaign.seat().studies.odds(play, otherwise=50)
    assert (odds.method, odds["winner"].chances) == ("simulated", {"none": 1})
    assert "barely hurt" in odds.why
