"""The life of a seal: commit, take the players' phrase, and reveal with a proof."""

import secrets
from collections.abc import Iterator
from typing import Literal

from dantian.campaign.campaign import Campaign
from dantian.campaign.entry import Entry
from dantian.campaign.seal import Seal
from dantian.campaign.seat import players
from dantian.campaign.views.entries import heard_reports
from dantian.dice.sealed import commitment
from dantian.engine import Line
from dantian.engine.audience import Viewer
from dantian.engine.report import Call, Report
from dantian.engine.shapes import Text, trusting
from dantian.errors import Illegal, Invalid
from dantian.forum.proof import Die, Proof

Use = Literal["public", "secret", "undone"]


def _announce(campaign: Campaign, title: str, lines: list[str], **result: object) -> Entry:
    report = Report(call=Call("seal"), title=title, blocks=tuple(map(Line, lines)), result=result)
    return campaign.history.append(Entry(status="aside", reports=(report,)))


def seal(campaign: Campaign) -> Entry:
    """Make a secret, and announce the commitment to it."""
    with campaign.store.writing():
        if active := campaign.seals.active():
            raise Illegal(
                f"The dice are already sealed, under {commitment(active.secret)}. "
                "Renew the phrase with --phrase, or end the seal with `dantian reveal`."
            )
        secret = secrets.token_hex(32)
        lines = [
            f"Commitment (SHA-256): {commitment(secret)}",
            "Players: choose a phrase after this is posted. The dice will come from both.",
        ]
        entry = _announce(campaign, "The dice are sealed", lines, commitment=commitment(secret))
        campaign.seals.make(secret, entry.id)
        return entry


def set_phrase(campaign: Campaign, phrase: str) -> Entry:
    with campaign.store.writing():
        if not (active := campaign.seals.active()):
            raise Illegal("Nothing is sealed. Run `dantian seal` and post its commitment first.")
        if not (phrase := " ".join(Text().read(phrase, trusting).split())):
            raise Invalid("The phrase is empty.")
        campaign.seals.rephrase(active, phrase)
        lines = [f"From sealed die {active.drawn + 1} on, the phrase is: {phrase}"]
        return _announce(campaign, "A new phrase", lines, phrase=phrase, first=active.drawn + 1)


def sealed_uses(entry: Entry, standing: Entry, readers: Viewer) -> dict[int, Use]:
    """What became of each sealed die that an entry drew, going by the entry as it now stands."""
    if entry.stretch is None:
        return {}
    rolls = [
        r for report in heard_reports(standing, readers) for r in (*report.rolls, *report.dropped)
    ]
    told = {n for roll in rolls for first, last in roll.stretches for n in range(first, last + 1)}
    counters = range(entry.stretch.first, entry.stretch.last + 1)
    if standing.status != "live":
        return dict.fromkeys(counters, "undone")
    return {counter: "public" if counter in told else "secret" for counter in counters}


def _entries(campaign: Campaign, of: Seal) -> Iterator[tuple[Entry, Entry]]:
    """Each entry that drew on a seal, with the entry as it now stands."""
    for entry in list(campaign.history.after(of.entry)):
        if entry.stretch and entry.stretch.seal == of.id:
            yield entry, campaign.history.standing(entry)


def _latest(campaign: Campaign) -> Seal:
    if not (latest := campaign.seals.latest()):
        raise Illegal("Nothing has been sealed. Start with `dantian seal`.")
    return latest


def still_secret(campaign: Campaign) -> list[str]:
    """The rolls whose dice a reveal would make known."""
    with campaign.store.reading():
        latest, readers, found = _latest(campaign), players(campaign.world()), []
        for _, entry in () if latest.revealed else _entries(campaign, latest):
            heard = {r.stretches for report in heard_reports(entry, readers) for r in report.rolls}
            found += [
                f"Entry {entry.id}, {report.title}: {roll.label} {roll.notation}"
                for report in entry.reports
                for roll in report.rolls
                if roll.stretches and roll.stretches not in heard
            ]
        return list(dict.fromkeys(found))


def reveal(campaign: Campaign) -> Proof:
    """Retire the stream and give its proof. Asked again, it gives the same proof."""
    with campaign.store.writing():
        if not (latest := _latest(campaign)).revealed:
            campaign.seals.retire(latest)
            lines = [f"Secret: {latest.secret}", f"It gave {latest.drawn} dice, and gives no more."]
            _announce(campaign, "The seal is opened", lines, secret=latest.secret)
        return proof(campaign)


def proof(campaign: Campaign) -> Proof:
    with campaign.store.reading():
        latest, readers = _latest(campaign), players(campaign.world())
        if not latest.revealed:
            raise Illegal("There is no proof until the seal has been revealed.")
        uses = {
            counter: (use, standing.id if use != "secret" else None)
            for entry, standing in _entries(campaign, latest)
            for counter, use in sealed_uses(entry, standing, readers).items()
        }
        phrases: dict[str, int] = {}
        dice = tuple(
            Die(counter, phrases.setdefault(phrase, len(phrases)), sides, face, *uses[counter])
            for counter, phrase, sides, face in campaign.seals.dice(latest)
        )
    return Proof(1, commitment(latest.secret), latest.secret, tuple(phrases), latest.drawn, dice)
