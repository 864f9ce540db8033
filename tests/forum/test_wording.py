"""A post reads as a story's reader wants it, and is the GM's to trim."""

import pytest

from tests.sheets import CYCLE
from tests.tours import TOURS

CHECK = "unending check Mei Stealth --dice 9,9,9"


def draft(gm, *more):
    return gm.text("post --draft --no-sheets --format bbcode", *more)


def test_digits_in_words_are_no_figure(quest):
    quest('set Mei "about.Home=Room 12" about.Locker=3 counters.favour=2')
    quest("post")
    quest('set Mei "about.Home=Room 40" about.Locker=9 counters.favour=5')
    assert "[*]Home: Room 40\n[*]Locker: 9\n[*]Favour 5 (+3)\n" in draft(quest)


def test_settings_are_neither_changes_nor_on_the_front_page(quest):
    quest("set Mei standing.spend=yes stress.physical=1 healing=2")
    post = quest.text("post --format bbcode")
    assert "Physical stress 1/" in post
    assert not any(key in post for key in ("Standing", "spend", "Healing"))


def test_a_newcomers_first_week_is_counted_from_when_they_were_set_up(quest):
    quest('add artist "New Girl"')
    quest('set "New Girl" player=true')
    quest('set "New Girl" money=30')
    quest("roll 1d6")
    quest('set "New Girl" money-=4')
    assert "Money 26 (-4)" in draft(quest)


@pytest.mark.parametrize(
    ("game", "who", "effect", "action"),
    [
        ("unending", "Lan Yue", "+2 dice", 'check "Lan Yue" Survival'),
        ("unending", "Lan Yue", "+2 successes", 'check "Lan Yue" Survival'),
        ("unending", "Lan Yue", "+2 dice", 'duel "Lan Yue" "Mire Boar" --rounds 2 --seed 1'),
        ("qi", "Lan Yue", "+2 on alchemy", 'check "Lan Yue" alchemy --dr 4'),
        ("seln", "Ilse", "+1 Ki", "challenge Ilse fire --difficulty 10"),
        ("elemental", "Bek", "+2 dice", "check Bek dodge"),
        ("flamepunk", "Tinder", "+2 dice", "act Tinder Listen --spend 2 --choose 0"),
    ],
)
def test_a_bonus_is_named_at_its_roll(start, game, who, effect, action):
    gm = start(game)
    gm("effect", who, "Owl Sight", effect)
    gm("post")
    gm(f"{game} {action}")
    assert "Owl Sight" in draft(gm, "--as", who)


def test_the_scene_is_told_within_the_action_that_it_served(quest):
    for line in ("scene water", 'scene fog --effect "+1 success"', CHECK, "scene --end fog"):
        quest(line)
    post = draft(quest)
    assert "[B]Mei rolls Stealth[/B]\nNow: fog" in post
    assert not any(aside in post for aside in ("The scene", "ends", "water."))


def test_getting_ready_goes_only_with_the_same_characters_action(start):
    gm = start("unending")
    gm('unending loadout "Bo Shan" "Copper Bell"')
    gm('unending check "Lan Yue" Survival')
    assert draft(gm).index("loadout") < draft(gm).index("rolls Survival")
    gm('unending loadout "Bo Shan" "Copper Bell"')
    gm('unending check "Bo Shan" Cycling')
    assert "[B]Bo Shan rolls Cycling[/B]\nBo Shan chooses a loadout." in draft(gm)


def test_repeats_share_a_heading(quest):
    quest(f"{CYCLE} --dice 6,7,2,3")
    quest(f"{CYCLE} --dice 6,2,2,3")
    post = draft(quest)
    assert (post.count("Mei cycles at Spring"), post.count("Dice rolled")) == (1, 2)


def test_a_repeat_does_not_say_its_bonuses_again(quest, written):
    quest("effect Mei Luck", "+1 die")
    quest("post")
    quest("run --seed 1", written("unending check Mei Stealth\n" * 2))
    post = draft(quest)
    assert (post.count("(Luck)"), post.count("Dice rolled")) == (1, 2)


def test_a_result_is_said_once_and_no_progress_is_no_news(quest):
    quest(f"{CHECK} --need 2")
    assert "3 successes. [I](typed)[/I] That is enough for the 2 needed." in draft(quest)
    quest("unending check Mei Stealth --practice --dice 2,2,2")
    assert "progress" not in draft(quest)
    quest(f"{CHECK} --practice")
    assert draft(quest).count("Stealth: progress 3 toward level 4 (+3)") == 2


def test_anam_is_one_line_with_its_parts(quest):
    quest("set Mei anam.water=0 anam.fire=0")
    quest("post")
    quest("set Mei anam.fire=2")
    (line,) = (line for line in draft(quest).splitlines() if "nam" in line)
    assert line.startswith("[*]Anam ")
    assert line.endswith("(+2), of which 2 fire")


def test_healing_gives_its_points_and_each_figure_has_a_line(quest):
    quest("set Mei stress.physical=1")
    quest("unending recover Mei --points 2")
    assert "Mei gains 2 points of healing.\nMei: physical stress 1/" in draft(quest)


def test_a_duel_has_one_heading_and_its_rounds_in_a_spoiler(start):
    gm = start("unending")
    gm('unending fight "Lan Yue" "Gu Wen"')
    gm("unending duel --rounds 3 --seed 1")
    post = draft(gm)
    assert post.count("Lan Yue against Gu Wen") == 1
    rounds = post.partition('[SPOILER="Round by round"]')[2].partition("[/SPOILER]")[0]
    assert [line[:8] for line in rounds.splitlines()] == ["Round 1:", "Round 2:", "Round 3:"]


def test_a_house_rule_is_told_in_words(quest):
    quest("rules set drive_on_checks yes")
    assert "From now on: drive multiplies every check." in draft(quest)


def test_paperwork_alone_puts_nothing_in_a_chapter(quest, written):
    quest("copies Ruan 2")
    quest("unending copies Ruan 1")
    assert quest.text("post --into", written("Rain.\n")) == "Rain.\n"


@pytest.mark.parametrize("tour", TOURS, ids=str)
def test_no_post_has_a_key_or_a_hand_of_the_gm(start, tour):
    gm = start(tour.sheets())
    gm.run("run --seed 1", tour.path)
    post = gm.text("post --format bbcode --limit 100000")
    assert "[B]" in post
    assert not any(aside in post for aside in ("_", "The GM ", "The scene[", "(entry", "Copies"))


def test_a_correction_gives_its_week_and_its_reason(quest, written):
    quest("run", written(f"unending week\n{CHECK}\nunending week\nroll 1d6"))
    quest("unending week")
    quest("roll 1d20")
    quest("post")
    quest("undo --because", "It was the wrong die!")
    quest("amend 1 --line 2 --modifier Fog=-1 --because", "the fog was missed")
    assert quest("post")["corrections"] == [
        'Week 2: "Mei rolls Stealth" was amended. Reason: the fog was missed.',
        'Week 4: "1d20" was undone. Reason: It was the wrong die!',
    ]


def test_a_reason_can_be_given_later_and_goes_with_its_amendment(quest):
    quest(CHECK)
    quest("post")
    quest("amend --modifier Fog=-1 --because Mistaken")
    quest("undo")
    quest("amend --modifier Rain=-1")
    posted = quest.run("post")
    assert "Mistaken" not in posted.out
    assert "--again --because 1" in posted.err
    assert "Reason: It rained." in quest.text("post --again --because 1", "It rained")


def test_without_a_calendar_a_correction_names_its_chapter(start):
    gm = start("qi")
    gm("roll 1d6")
    gm("post --title", "The Ford")
    gm("undo")
    assert gm("post")["corrections"] == ['The Ford: "1d6" was undone.']


def test_a_line_is_dropped_or_folded_and_stays_so(quest, written):
    quest("run", written(f"note Gong\n{CHECK}\n{CYCLE} --dice 6,7,2,3"))
    assert [row[:2] for row in quest("post --list")["contents"][:2]] == [
        ["1.1", "note"],
        ["1.2", "check"],
    ]
    draft(quest, "--drop", "1.2", "--fold", "1.3")
    quest("amend 1 --line 3 --modifier Incense=x2")
    post = draft(quest)
    assert "Stealth" not in post
    assert "Gong" in post
    assert '[SPOILER="Details"][B]Cycling:' in post
    assert "||**Cycling:**" in quest.text("post --draft --format discord")
    assert "Stealth" in draft(quest, "--show", "1")


def test_a_kind_stays_off_unless_one_entry_is_shown(quest):
    quest("note First")
    quest("post --drop notes --drop sheets --drop changes")
    quest("note Second")
    quest("note Third")
    quest("set Mei money=9")
    post = quest.text("post --show 3")
    assert "Third" in post
    assert not any(off in post for off in ("Second", "Money", "Drive"))


def test_what_was_dropped_is_not_corrected(quest):
    quest(CHECK)
    quest("post --drop 1")
    quest("undo")
    assert "Stealth" not in draft(quest)


@pytest.mark.parametrize(
    ("what", "cause"),
    [("9", "no entry 9"), ("1.7", "no line 7"), ("cylce", "cycle"), ("1x", "12.3")],
)
def test_a_slip_in_a_choice_is_refused_and_nothing_is_kept(quest, what, cause):
    quest("note Gong")
    assert cause in quest.refused("post --drop 1 --drop", what)
    assert "Gong" in draft(quest)


def test_a_ballot_that_was_played_is_not_offered_again(quest, written):
    ballot, chapter = written("[ ] Rest\n", "ballot.txt"), written("{{ballot}}", "chapter.txt")
    quest.text("ballot", ballot)
    quest("vote", written("[X] Rest", "vote.txt"))
    assert "next ballot" in quest.refused("post --into", chapter)
    quest("undo")
    assert "[ ] Rest" in quest.text("post --draft --into", chapter)
    quest("redo")
    quest.text("ballot", ballot)
    assert "[ ] Rest" in quest.text("post --into", chapter)


def test_other_braces_stay_and_are_remarked(quest, written):
    posted = quest.run("post --into", written("{{mood}}"))
    assert (posted.out, "{{mood}}" in posted.err) == ("{{mood}}", True)
