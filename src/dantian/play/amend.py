"""Correcting an entry on its own dice, and with it whatever came to depend on it.

The log is never rewritten. An amendment adds a new version of each entry that it changes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import structs

from dantian.engine.audience import GM, either
from dantian.engine.changes import Change, changes_between
from dantian.engine.prose import texts_in
from dantian.engine.world import World
from dantian.errors import Illegal, Refused, Stale, Way
from dantian.mentions import as_written, mentions_in, spellings
from dantian.play.chronicle import RELEASE, Chronicle
from dantian.play.dice_feed import BadDice, Source
from dantian.play.linking import linked_prose
from dantian.play.live import retired
from dantian.play.permission import Who
from dantian.play.replaying import Replayer, Version, untyped
from dantian.play.versions import differs_for, recorded
from dantian.store.entry import Entry, Report
from dantian.store.facts import Delta
from dantian.store.history import History
from dantian.store.ids import scratch_ids
from dantian.store.ledger import Ledger, ledger_of
from dantian.store.past import Timeline
from dantian.store.steps import Play, Step


@dataclass
class Amendment:
    own: set[int]
    """The numbers of the corrected action and its answers."""
    old: list[Entry] = field(default_factory=list)
    """The entries that were replaced, in the order of play."""
    new: list[Entry] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    """All that now differs on the sheets."""
    kept: list[Entry] = field(default_factory=list)
    """Entries of an earlier release that might have gone otherwise, and keep their results."""
    overwritten: list[tuple[Entry, Change]] = field(default_factory=list)
    """Later edits that set a corrected value outright, and so end the correction."""


def entry_to_amend(history: History, number: int | None) -> Entry:
    """The entry with this number as it now stands, or the last. An answer stands for the action
    that asked."""
    if number is None and not history.head:
        raise Illegal("There is nothing to amend.")
    entry = history.latest() if number is None else history.standing(history.entry(number))
    if entry.status != "live":
        raise Illegal(f"Entry {entry.id} is not part of the campaign as it stands.")
    while len(entry.steps) == 1 and not isinstance(step := entry.steps[0], Play):
        if (asker := history.asker(step.id or entry.reports[0].resumes, entry.id)) is None:
            break
        entry = asker
    return entry


class _TriedOnly(Exception):
    """Unwinds what a what-if wrote."""


def amend(
    chronicle: Chronicle,
    entry: Entry,
    steps: Sequence[Step],
    who: Who,
    *,
    what_if: bool = False,
    replay: bool = False,
) -> Amendment:
    """Replace an entry's steps. If a later entry no longer fits, nothing is changed.

    Only with `replay` is an entry that an earlier release played given another result.
    """
    history, failure = chronicle.history, None
    with suppress(_TriedOnly), chronicle.writing() as present:
        if history.entry(entry.id).status != "live":
            raise Stale(f"Entry {entry.id} has just been undone or amended.")
        source = Source() if what_if else chronicle.source()
        replayer = Replayer(source, chronicle.ids(), everything=replay)
        try:
            with chronicle.store.tentatively():
                amendment = _amend(chronicle, present, entry, steps, replayer)
        except BaseException as error:
            if what_if or not any(turn.drawn for turn in replayer.tried):
                raise
            chronicle.void(replayer.tried, source, Entry(), failure := error, who)
        if what_if:
            amendment.new = [structs.replace(e, id=0, what_if=True) for e in amendment.new]
            raise _TriedOnly
    if failure:
        raise failure
    return amendment


def _amend(
    chronicle: Chronicle, present: World, entry: Entry, steps: Sequence[Step], replayer: Replayer
) -> Amendment:
    history = chronicle.history
    own = list(_own_entries(entry, history))
    # No earlier release had masks, and what it played is not played again for a note.
    is_old, retold = own[0].release != RELEASE, _only_retold(own, steps)
    if is_old and retold and own[-1].waits and not replayer.everything:
        raise Illegal(
            f"Entry {entry.id} was begun by an earlier release and still waits. Answer it first.",
            Way("begin it again by today's rules", "replay"),
        )
    if retold and not own[-1].waits and (is_old or _names_are_as_today(own, steps, present)):
        versions, world = [_retold(each, entry, steps, present) for each in own], present
    else:
        later = (
            own
            if _stands_apart(entry, steps, present, history)
            else [*history.standing_from(entry)]
        )
        timeline = Timeline(history, later)
        plan, ledger = _with_dice_placed(own, steps), ledger_of(replayer.replayable(later, own))
        if not replayer.everything:
            _check_unchanged(present, timeline, own)
        _retire_retyped(present, timeline, own, plan, ledger, everything=replayer.everything)
        versions, world = replayer.play(present, timeline, own, plan, ledger)
    amendment = Amendment({each.id for each in own}, changes=[*changes_between(present, world)])
    amendment.kept, amendment.overwritten = replayer.kept, replayer.overwritten
    _log(
        chronicle, amendment, versions, replayer, chronicle.records.facts(present.rows, world.rows)
    )
    chronicle.announce((amendment.old[::-1], amendment.new), world)
    return amendment


def _log(
    chronicle: Chronicle,
    amendment: Amendment,
    versions: Sequence[Version],
    replayer: Replayer,
    facts: Sequence[Delta],
) -> None:
    """The last new version carries all that changes in the records, so one undo takes it back."""
    history, head = chronicle.history, chronicle.history.head
    amendment.old = [version.was for version in versions]
    standing = [version for version in versions if version.now]
    dropped = [version.was.id for version in versions if not version.now]
    for version in standing:
        was, now = version.was, version.now
        assert now
        alike = recorded(now) == recorded(was) and not (version.turn and version.turn.drawn)
        new = structs.replace(
            now,
            amends=was.id,
            rerun=version is not standing[0],
            told=was.told if alike else 0,
            differs=was.differs if alike else either(was.differs, differs_for(was, now)),
            stretch=chronicle.spend(replayer.source, version.turn.sealed) if version.turn else None,
        )
        last = version is standing[-1]
        replaces = [was.id, *(dropped if last else ())]
        own = history.own_facts(was.id) if version.facts is None else version.facts
        amendment.new.append(history.append_version(new, replaces, own, facts if last else ()))
    replayer.ids.save(chronicle.store)
    history.undo_leads_to(head)


def _own_entries(entry: Entry, history: History) -> Iterator[Entry]:
    """An entry, and those that only answer its questions."""
    yield entry
    asked = entry.reports[-1].waiting
    for later in history.standing_from(entry) if asked else ():
        step = later.steps[0]
        is_answer = len(later.steps) == 1 and not isinstance(step, Play)
        if is_answer and (getattr(step, "id", None) or later.reports[0].resumes) == asked:
            yield later
            if not (asked := later.reports[-1].waiting):
                return


def _names_are_as_today(own: Sequence[Entry], steps: Sequence[Step], present: World) -> bool:
    """Whether the notes, old and new, can be read against today's sheets. They cannot if one made
    someone known or would, or names someone who has worn a mask or been renamed since."""
    reports = [report for entry in own for report in entry.reports]
    prose = [(r.note, r.blocks if r.action == "note" else ()) for r in reports]
    named = [mention for text in texts_in(prose) for mention in mentions_in(text)]
    met = {c.id for r in reports for c in r.changes if c.field in ("unmet", "faces")}
    for mention in named:
        row = present.rows.get(mention.id)
        if (
            not row
            or mention.face
            or mention.id in met
            or not spellings(mention.written, [row.name])
        ):
            return False
    plays = (step for step in steps if isinstance(step, Play))
    words = [(play.note, play.args if play.action == "note" else ()) for play in plays]
    secret = (row.name for row in present.rows.values() if row.unmet or row.two_faced)
    return not spellings(" ".join(texts_in(words)), secret)


def _only_retold(own: Sequence[Entry], steps: Sequence[Step]) -> bool:
    """Whether only the telling changes, so that no rule need be run."""
    # This release would hide what the action laid as well, but an earlier one's result stands.
    may_hide = own[0].release != RELEASE

    def is_retold(old: Step, new: Step) -> bool:
        if not (isinstance(old, Play) and isinstance(new, Play)):
            return old == new
        secret = old.secret or (may_hide and new.secret)
        return structs.replace(old, note=new.note, secret=secret) == new

    return all(is_retold(*pair) for pair in zip(untyped(own[0]), steps, strict=True))


def _retold(entry: Entry, first: Entry, steps: Sequence[Step], present: World) -> Version:
    plays = {step.line: step for step in steps if isinstance(step, Play)}

    def retold(report: Report) -> Report:
        if not report.deed or (play := plays.get(report.line)) is None:
            return report
        if as_written(report.note) != play.note:
            note = play.note if report.by_player else linked_prose(present, play.note)
            report = structs.replace(report, note=note)
        if play.secret and not report.secret:
            changes = tuple(structs.replace(change, to=GM) for change in report.changes)
            report = structs.replace(report, secret=True, to=GM, changes=changes)
        return report

    now = structs.replace(entry, reports=tuple(map(retold, entry.reports)))
    return Version(entry, structs.replace(now, steps=tuple(steps)) if entry is first else now)


def _stands_apart(entry: Entry, steps: Sequence[Step], present: World, history: History) -> bool:
    """Whether it is a mere note, which reads no sheet and changes none."""
    notes = all(isinstance(step, Play) and step.action == "note" for step in entry.steps)
    if not notes or history.own_facts(entry.id):
        return False
    return _names_are_as_today([entry], steps, present)


def _check_unchanged(present: World, timeline: Timeline, own: Sequence[Entry]) -> None:
    """Refuse to correct an earlier release's entry if this release would play it differently."""
    if all(entry.release == RELEASE for entry in own):
        return
    trial, plan = Replayer(Source(), scratch_ids()), {entry.id: untyped(entry) for entry in own}
    with suppress(Refused):
        ledger = ledger_of(trial.replayable(timeline.entries, own))
        versions, _ = trial.play(present, timeline.until(own[-1]), own, plan, ledger)
        if all(version.same_result for version in versions):
            return
    raise Illegal(
        f"Entry {own[0].id} was played by an earlier release, and this one plays it differently "
        "even without the correction.",
        Way("play it, and what depends on it, by today's rules", "replay"),
    )


def _with_dice_placed(own: Sequence[Entry], steps: Sequence[Step]) -> dict[int, list[Step]]:
    """Each entry's steps. Dice for an action that rolled only after an answer go to that answer."""
    plan = {entry.id: untyped(entry) for entry in own} | {own[0].id: list(steps)}
    rolled = next((entry for entry in own if any(r.rolls for r in entry.reports)), own[0])
    if rolled is not own[0] and len(steps) == 1 and steps[0].brings_dice and not steps[0].choose:
        dice = {name: getattr(steps[0], name) for name in ("dice", "totals", "seed")}
        plan[own[0].id] = [steps[0].without_dice()]
        plan[rolled.id] = [structs.replace(plan[rolled.id][0], **dice)]
    return plan


def _retire_retyped(
    present: World,
    timeline: Timeline,
    own: Sequence[Entry],
    plan: dict[int, list[Step]],
    ledger: Ledger,
    *,
    everything: bool,
) -> None:
    """Typed dice are the missing ones if they fit as such. Otherwise they are the whole roll again,
    and the rolls that those steps made, up to their first question, are given up."""
    if not (typed := [(entry, step) for entry in own for step in plan[entry.id] if step.typed]):
        return
    try:
        trial = Replayer(Source(), scratch_ids(), everything=everything)
        trial.play(present, timeline.until(own[-1]), own, plan, dict(ledger))
    except BadDice:
        for entry, step in typed:
            reports = (report for each in own[own.index(entry) :] for report in each.reports)
            any_line = not isinstance(step, Play)
            mine = (r for r in reports if r.deed and (r.line == step.line or any_line))
            if report := next(mine, None):
                ledger[report.deed] = retired(ledger[report.deed], {r.slot for r in report.rolls})
    except Refused:
        pass
