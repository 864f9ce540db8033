"""What an entry needs and does not say, such as a technique's phase. Each assumption is listed."""

from typing import Any

from dantian.engine import Gauge, Table
from dantian.engine.schema.plain import plain
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.names import fold, listed, same
from dantian.sheets.importing.draft import Claim, Draft
from dantian.sheets.importing.intake import Intake
from dantian.sheets.importing.vocabulary import vocabulary


def assume_the_unsaid(intake: Intake) -> None:
    """It comes last, since any line or column may yet give the value."""
    for claim in intake.claims:
        if claim.begins and claim.keeper and not claim.doubt:
            try:
                _assume(intake, claim, claim.keeper, *claim.begins)
            except Refused as error:
                intake.doubt(claim, error.cause)


def list_assumed_maxima(intake: Intake, after: World) -> None:
    """A new sheet's "Will 10" may come out as 10 of 12, by a number that no one gave."""
    table = Table[Any](after)
    for draft in (draft for draft in intake.drafts if draft.old is None):
        stocks = vocabulary(intake.game, draft.section).wording.maximum_from
        for write in draft.writes if stocks else ():
            keys, claim = stocks.get(write.path[0]), write.claim
            if not keys or claim.doubt or claim.why or any(key in draft.values for key in keys):
                continue
            sheet = after.get((draft.section, draft.saved_name))
            gauge = sheet.card(table).get(write.path[0]) if sheet else None
            if isinstance(gauge, Gauge) and gauge.value != gauge.maximum:
                claim.understood = False
                claim.why = (
                    f"The rules make its maximum {gauge.maximum}. "
                    f"For another, give {listed(keys, 'or')}."
                )


def _assume(intake: Intake, claim: Claim, holder: Draft, field: str, name: str) -> None:
    if field not in holder.labels.shape.shapes:
        return
    for key, assume in vocabulary(intake.game, holder.section).wording_of(field).assumes.items():
        entry = _entry(holder.values.get(field), name)
        if not isinstance(entry, dict) or key in entry:
            continue
        _, usual = holder.labels.entries[field].get(fold(name), (name, None))
        if (old := _entry(getattr(holder.old, field, None), name)) is not None:
            holder.put(claim, (field, name, key), plain(getattr(old, key)))
        elif not (usual and key in usual) and (assumed := assume(entry | {"name": name})):
            holder.put(claim, (field, name, key), assumed.value)
            claim.understood = False
            claim.why = f"{claim.why} {assumed.why}".strip()


def _entry(table: Any, name: str) -> Any:
    return table.get(same(name, table)) if isinstance(table, dict) else None
