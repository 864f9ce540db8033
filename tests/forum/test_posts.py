"""The update for a thread, and sealed dice."""

import hashlib
import json
import re
import subprocess
import sys

import pytest

from tests.kit import ROOT
from tests.sheets import ATTACK, CYCLE


def test_a_post_gathers_what_is_new_once(quest):
    quest(f"{CYCLE} --dice 6,7,2,3")
    quest(f"{CYCLE} --seed 1")
    quest("undo")
    assert quest("post --draft")["entries"]
    text = quest.text("post --format bbcode")
    assert (
        "[B]Cycling:[/B] 4d10s6. Dice rolled: 6 7 2 3. Result: 2 successes. [I](typed)[/I]" in text
    )
    assert all(part in text for part in ("seeded", "undone", "Anam 12/32 (+2)", "12 of 32"))
    assert quest("post")["entries"] == []
    assert len(quest("post --again")["entries"]) == 2


def test_undo_does_not_unpost_and_the_next_post_says_so(quest):
    quest(f"{CYCLE} --totals 2")
    quest("post")
    quest("undo")
    post = quest("post")
    assert post["corrections"] == ['Week 1: "Mei cycles at Spring" was undone.']
    assert {"who": "Mei", "field": "anam", "before": 12, "after": 10} in post["changes"]
    quest("redo")
    assert "stands after all" in quest("post")["corrections"][0]


def test_the_next_post_tells_of_an_amendment_and_not_of_what_came_out_the_same(quest):
    quest(f"{CYCLE} --dice 6,7,2,3")
    quest("roll 1d6")
    quest("post")
    quest("amend 1 --modifier Incense=x2")
    post = quest("post")
    assert post["corrections"] == ['Week 1: "Mei cycles at Spring" was amended.']
    assert [entry["entry"] for entry in post["entries"]] == [1]


def test_an_amendment_is_marked_though_its_answer_came_later(start):
    gm = start("seln")
    gm("seln challenge Ilse fire --difficulty 30 --dice 1,1,1")
    gm.pending("amend --without difficulty")
    gm("answer 3")
    assert "amended" in gm.text("post --no-sheets")


def test_a_cancelled_action_is_never_posted_as_if_it_happened(start, vault):
    gm = start("qi")
    gm.pending('qi attack "Warden Shi" sword "Lan Yue"')
    gm("cancel")
    assert "attacks" not in gm.text("post --no-sheets")
    vault.pending(f"{ATTACK} --dice 5,5")
    vault("cancel")
    assert all(part in vault.text("post --draft") for part in ("5 5", "Cancelled: "))


def test_a_roll_that_waited_is_posted_once(vault):
    vault.pending(f"{ATTACK} --dice 5,5")
    vault("answer none")
    assert vault.text("post").count("2d6") == 1


def test_a_correction_says_only_what_came_out_differently(quest, written):
    lines = [f"{CYCLE} --dice 6,7,2,3", "roll 1d20 --dice 17", 'note "The gong sounds."']
    quest("run", written("\n".join(lines)))
    quest("unending check Mei Stealth --dice 9,9,9")
    quest("post")
    quest("amend 1 --line 1 --modifier Incense=x2")
    text = quest.text("post --draft --no-sheets --format bbcode")
    assert "Anam 14/32 (+2)" in text
    assert "amended" in text
    assert not any(same in text for same in ("6 7 2 3", "1d20", "gong", "Stealth"))
    assert "6 7 2 3" in quest.text("post --no-sheets --full")


def test_changes_are_told_in_the_words_of_the_sheet(start):
    gm = start("unending")
    # 5 successes at a drive of 1.2 are 6 anam, and the next phase takes 18.
    gm('unending cycle "Lan Yue" --at Heron --aspect water --into Still --totals 5')
    gm('set "Lan Yue" money-=12')
    gm('add artist "Ferry Thug"')
    told = gm.text("post --draft --no-sheets").partition("What changed")[2]
    assert "Still Pond Mirror: water 6/18 (+6)" in told
    assert "Money 18 (-12)" in told
    assert "Ferry Thug" not in gm.text("post --draft")
    assert "Ferry Thug" in gm.text("post --draft --full")


def test_things_gained_and_lost(quest):
    quest("set Mei inventory+=Rope money=4 counters.favour=2")
    quest("post")
    quest("set Mei inventory-=Rope inventory+=Lamp money=0 counters.favour+=3")
    quest("remove Mei pills.Dew")
    told = quest.text("post --no-sheets")
    assert "Favour 5 (+3)" in told
    assert all(part in told for part in ("New: Lamp", "Gone: Dew x2 and Rope", "Money 0 (-4)"))


def test_what_changed_names_nothing_that_has_since_been_hidden_or_masked(quest):
    quest("set Mei relationships.Ruan=2")
    quest("post")
    quest('set Mei relationships.Ruan=3 "techniques.Crane\'s Beak.phase=2"')
    quest("set Ruan alias=Stranger")
    quest('set "Crane\'s Beak" hidden=true')
    quest("set Mei money=7 --secret")
    text = quest.text("post --no-sheets --full")
    assert "Ruan: rank 3" in text
    assert not any(secret in text for secret in ("Stranger", "Crane", "Money"))


def test_a_long_fight_is_short_and_owns_up_to_its_dice(quest):
    rolls = quest("unending duel Mei Ruan --first greedy --second greedy --seed 1")["rolls"]
    (post,) = quest.text("post --draft --no-sheets --format discord").split("---- post")
    assert "seeded dice" in post
    assert not any(left_out in post for left_out in ("Dice rolled", "house rule", "entry"))
    assert quest.text("post --draft --full --format bbcode").count("Dice rolled") == len(rolls)
    quest("undo")
    assert f"{len(rolls)} rolls were made and then undone" in quest.text("post --format bbcode")


def test_a_chapter_is_kept_byte_for_byte(quest, written, tmp_path):
    before, after = (
        "\ufeff[I]Rain[/I]  *falls*\r\n[X] \t\r\n".encode(),
        "\r\n[URL=x]梅[/URL]".encode(),
    )
    quest("note [b]Boo")
    chapter = written(before + b"{{ Update }}" + after, "chapter.txt")
    quest.text("post --out post.txt --into", chapter)
    update = b"[PLAIN][b]Boo[/PLAIN]"
    assert (tmp_path / "post.txt").read_bytes() == before + update + after
    assert not quest("post")["entries"]
    assert (
        quest.text("post --again --into", written("*Rain*\n", "c.md")) == "*Rain*\n\n\\[b\\]Boo\n"
    )


@pytest.mark.parametrize(
    ("chapter", "cause"),
    [
        (b"caf\xe9", "UTF-8"),
        ("{{update}} {{update}}", "twice"),
        ("{{ballot}}", "there is none"),
        ("{{updates}}", "Did you mean {{update}}?"),
        ("{{ Sheet }}", "Did you mean {{sheets}}?"),
    ],
)
def test_a_chapter_that_is_refused_leaves_the_update_unposted(quest, written, chapter, cause):
    quest("roll 1d6")
    assert cause in quest.refused("post --into", written(chapter))
    assert quest("post")["entries"]


def test_a_whisper_reaches_one_player_and_no_post(quest, vault):
    vault("note The floor is hollow --to Ash")
    assert "hollow" in vault.text("post --as Ash --format discord")
    assert "hollow" not in vault.text("log --as Brand") + vault.text("post --full")
    assert ["--again" in vault.run(f"post --as {who}").err for who in ("Ash", "Brand")] == [1, 0]
    assert "hollow" in vault.text("post --as Ash --again")
    quest("note You are followed --to Mei")  # She is the only player.
    assert "followed" in quest.text("log --as Mei")
    assert "followed" not in quest.text("post --full") + quest.text("log --format bbcode")


def test_the_front_page_folds_each_table(quest):
    page = quest.text("show Mei --format bbcode")
    assert '[SPOILER="Skills"][TABLE]' in page
    assert page.strip() in quest.text("post --format bbcode")


@pytest.fixture
def sealed(quest):
    quest.commitment = quest.result("seal")["commitment"]
    assert "--phrase" in quest.refused("roll 1d6")
    quest("seal --phrase 'Vote: the spring'")
    quest.faces = quest("roll 3d1000")["rolls"][0]["faces"]
    quest("roll 2d1000 --secret --note Ambush")
    quest("roll 1d1000")
    quest("undo")
    quest("roll 9d6 --what-if")
    quest("roll 1d6 --dice 4")
    quest("seal --phrase 第二")
    quest("roll 2d1000")
    return quest


def test_posts_account_for_every_sealed_die(sealed):
    stretches = [(s["first"], s["last"], s["use"].split(",")[0]) for s in sealed("post")["sealed"]]
    assert stretches == [(1, 3, "public"), (4, 5, "secret"), (6, 6, "undone"), (7, 8, "public")]


def test_the_secret_is_nowhere_until_it_is_revealed(sealed):
    shown = "".join(
        sealed.text(line)
        for line in ("export", "post --gm", "log --json", "show", "log --format csv")
    )
    assert "Ambush" not in (refusal := sealed.refused("reveal"))
    assert "2d1000" in refusal
    proof = sealed.text("reveal --yes")
    secret = json.loads(proof)["secret"]
    assert hashlib.sha256(secret.encode()).hexdigest() == sealed.commitment
    assert secret not in shown
    assert "Ambush" not in proof
    assert [die["face"] for die in json.loads(proof)["dice"][:3]] == sealed.faces
    assert sealed.text("reveal") == proof
    assert sealed("roll 1d6")["rolls"][0]["dice"] == "rolled"


def change_face(proof):
    proof["dice"][1]["face"] += 1


def skip(proof):
    del proof["dice"][3]


def skip_the_last(proof):
    del proof["dice"][-1]


def swap(proof):
    proof["dice"][:2] = proof["dice"][1::-1]


def swap_faces(proof):
    dice = sorted(proof["dice"], key=lambda die: die["face"])
    dice[0]["face"], dice[-1]["face"] = dice[-1]["face"], dice[0]["face"]


def wrong_secret(proof):
    proof["secret"] = "0" * 64


def no_sides(proof):
    proof["dice"][0]["sides"] = 0


FORGERIES = {
    change_face: "Changed face: die 2",
    skip: "Skipped roll: die 4",
    skip_the_last: "Skipped roll: die 8",
    swap: "Swapped order",
    swap_faces: "Swapped order",
    wrong_secret: "Wrong secret",
    no_sides: "damaged",
}


def test_verify_and_the_printed_checker_catch_each_forgery(sealed, bare, written):
    page = (ROOT / "docs" / "sealed-dice.md").read_text(encoding="utf-8")
    checker = written(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], "check.py")

    def independently(path):
        return subprocess.run([sys.executable, checker, path], capture_output=True).returncode

    text = sealed.text("reveal --yes")
    honest = written(text, "proof.json")
    assert bare("verify", honest, "--commitment", sealed.commitment)["dice"] == 8
    assert independently(honest) == 0
    assert "Wrong commitment" in bare.refused("verify", honest, "--commitment", "ab")
    for forge, name in FORGERIES.items():
        forge(proof := json.loads(text))
        forged = written(json.dumps(proof), "forged.json")
        assert name in bare.refused("verify", forged)
        assert independently(forged) != 0
    assert "damaged" in bare.refused("verify", written(text[:-40], "cut.json"))


def test_a_forgotten_secret_can_be_amended_away(sealed):
    sealed("roll 1d1000 --note Assassin")
    sealed("amend --secret")
    post = sealed("post")
    assert "Assassin" not in str(post) + sealed.text("log --as Mei")
    assert post["sealed"][-1] == {"seal": 1, "first": 9, "last": 9, "use": "secret"}


def test_a_correction_names_the_line_of_a_script_that_changed(quest, written):
    quest("run", written("roll 1d4\nroll 1d6\nroll 1d8\n", "week.txt"))
    quest("post")
    quest("amend --line 2 2d6")
    assert quest("post")["corrections"] == ['Week 1: "1d6" was amended.']
