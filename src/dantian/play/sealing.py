"""The life of a seal: commit to a secret, take the players' phrase, and reveal."""

from collections.abc import Sequence

from dantian.engine import Line
from dantian.engine.schema.shapes import Text, trusting
from dantian.errors import Illegal, Invalid, Way
from dantian.play.chronicle import Chronicle
from dantian.play.vote import plan_of, vote_behind
from dantian.store.entry import Entry, Report
from dantian.store.seals import Sealing


def _announce(chronicle: Chronicle, title: str, lines: list[str], **result: object) -> Entry:
    report = Report(action="seal", title=title, blocks=tuple(map(Line, lines)), result=result)
    return chronicle.log_aside(Entry(status="aside", reports=(report,)))


def seal(chronicle: Chronicle) -> Entry:
    """Make a secret, and announce the commitment to it."""
    import secrets

    from dantian.dice.sealed import commitment

    with chronicle.writing():
        if active := chronicle.seals.active():
            raise Illegal(
                f"The dice are already sealed, under {commitment(active.secret)}.",
                Way("renew the phrase", "phrase"),
                Way("end the seal", action="reveal"),
            )
        secret = secrets.token_hex(32)
        lines = [
            f"Commitment (SHA-256): {commitment(secret)}",
            "Players: choose a phrase after this is posted. The dice will come from both.",
        ]
        entry = _announce(chronicle, "The dice are sealed", lines, commitment=commitment(secret))
        chronicle.seals.make(secret, entry.id)
        return entry


def set_phrase(chronicle: Chronicle, phrase: str) -> Entry:
    with chronicle.writing():
        if not (active := chronicle.seals.active()):
            raise Illegal("Nothing is sealed.", Way("get a commitment to post", action="seal"))
        if not (phrase := " ".join(Text().read(phrase, trusting).split())):
            raise Invalid("The phrase is empty.", field="phrase")
        chronicle.seals.rephrase(active, phrase)
        lines = [f"From sealed die {active.drawn + 1} on, the phrase is: {phrase}"]
        return _announce(chronicle, "A new phrase", lines, phrase=phrase, first=active.drawn + 1)


def follow_votes(chronicle: Chronicle, left: Sequence[Entry], entered: Sequence[Entry]) -> None:
    """A vote that is undone or cancelled is no longer the phrase, and one that is redone is."""
    with chronicle.store.reading():
        if not (active := chronicle.seals.active()):
            return
        phrase = active.phrase
        for entry, forwards in [*((e, False) for e in left), *((e, True) for e in entered)]:
            plan, cancels = plan_of(entry), entry.reports[0].action == "cancel"
            if cancels and (parts := vote_behind(chronicle.history, entry))[1:]:
                # Once its picks have been played, it stands.
                plan = None if any(part.reports[1:] for part in parts) else plan_of(parts[0])
            if plan and plan.phrases:
                old, new = plan.phrases if forwards != cancels else plan.phrases[::-1]
                phrase = new if phrase == old else phrase
    if phrase is not None and phrase != active.phrase:
        set_phrase(chronicle, phrase)
    elif phrase != active.phrase:
        with chronicle.writing():
            chronicle.seals.rephrase(active, None)
            told = "The vote that gave the phrase was taken back. The dice wait for another."
            _announce(chronicle, "A new phrase", [told])


def latest(chronicle: Chronicle) -> Sealing:
    if not (seals := chronicle.seals.all()):
        raise Illegal("Nothing has been sealed.", Way("start", action="seal"))
    return seals[-1]


def reveal(chronicle: Chronicle) -> None:
    """Retire the stream, unless that has been done."""
    with chronicle.writing():
        if not (last := latest(chronicle)).revealed:
            chronicle.seals.retire(last)
            lines = [f"Secret: {last.secret}", f"It gave {last.drawn} dice, and gives no more."]
            _announce(chronicle, "The seal is opened", lines, secret=last.secret)
