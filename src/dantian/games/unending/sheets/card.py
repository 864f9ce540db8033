"""An artist's derived values, and their front page."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from msgspec import structs

from dantian.engine import Gauge, Grid, Shown, effects_text
from dantian.engine.schema.plain import plain
from dantian.engine.sheets import OnDemand
from dantian.games.unending.sheets.belongings import Charm, Mission, Project
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Attributes
from dantian.games.unending.terms import (
    CHARM_CRAFT,
    GROUP_OF,
    RELATIONSHIPS,
    TALENTS,
    TRACKS,
    UNASPECTED,
    by_aspect,
    toward,
)
from dantian.numbers import counted, figure, signed

Row = Mapping[str, object]


def derived(profile: Profile) -> OnDemand:
    artist = profile.artist
    return OnDemand(
        talents=lambda: {name: profile.talent(name) for name in TALENTS},
        anam=lambda: artist.held,
        anam_by_aspect=lambda: artist.anam,
        anam_threshold=lambda: profile.anam_threshold,
        damage_threshold=lambda: profile.damage_threshold,
        storage=lambda: profile.bonus("storage") or None,
        granted=lambda: {s.name: list(map(str, s.effects)) for s in profile.granted} or None,
        ready_to_ascend=lambda: _is_ready(profile),
        stress=lambda: {
            track: {"filled": artist.stress.filled(track), "boxes": profile.boxes(track)}
            for track in TRACKS
        },
        techniques=lambda: {
            name: plain(artist.techniques[name])
            | plain(figures)
            | {"dice": figures.dice, "phases": technique.phases}
            for name, (technique, figures) in profile.techniques.items()
        },
        charms=lambda: [
            plain(charm) | ({"price": charm.listing.price(profile.rules)} if charm.listing else {})
            for charm in artist.charms
        ],
        projects=lambda: [plain(p) | {"build_target": p.build_target} for p in artist.projects],
    )


def _is_ready(profile: Profile) -> bool:
    step = profile.next_step
    return step is not None and not step.owed(profile.artist.ascension)


def anam_gauge(profile: Profile) -> Gauge:
    return Gauge("Anam", profile.artist.held, profile.anam_threshold)


def stress_gauges(profile: Profile) -> tuple[Gauge, ...]:
    filled = profile.artist.stress.filled
    return tuple(Gauge(t.title(), filled(t), profile.boxes(t), boxes=True) for t in TRACKS)


def stocks(profile: Profile) -> list[Gauge]:
    """What an effect's condition can test."""
    filled = profile.artist.stress.filled
    tracks = [Gauge(f"{t} stress", filled(t), profile.boxes(t), boxes=True) for t in TRACKS]
    in_all = sum(map(filled, TRACKS)), sum(map(profile.boxes, TRACKS))
    return [anam_gauge(profile), *tracks, Gauge("stress", *in_all, boxes=True)]


def printed(profile: Profile) -> dict[str, Shown]:
    artist = profile.artist
    only_a_pool = artist.attack and artist.attributes == Attributes()
    return {
        "anam": anam_gauge(profile),
        "stress": stress_gauges(profile),
        "step": artist.step,
        "anam_by_aspect": by_aspect(artist.anam) if set(artist.anam) - {UNASPECTED} else None,
        "anam_threshold": None,
        "ready_to_ascend": None,
        "hurt_this_week": None,
        # A purse that is empty is still worth a line.
        "money": None if only_a_pool and not artist.money else str(artist.money),
        "supplies": None if only_a_pool and not artist.supplies else str(artist.supplies),
        "willing": None if artist.willing else "no",
        "healing": f"{artist.healing}/{profile.points_per_box}" if artist.healing else None,
        "drive": None
        if only_a_pool
        else figure(artist.drive) + _bonus(profile.drive - artist.drive),
        "attributes": None if only_a_pool else _attributes(profile),
        "talents": None if only_a_pool else by_aspect({t: profile.talent(t) for t in TALENTS}),
        "hardness": f"{artist.hardness}{_bonus(profile.bonus('hardness'))}"
        if profile.hardness or artist.hardness
        else None,
        "attack": str(artist.attack) if artist.attack else None,
        "overrides": "; ".join(
            f"{key.replace('_', ' ')} {stated.value} ({stated.why})"
            for key, stated in artist.overrides.items()
        ),
        "mission": mission_text(artist.mission) if artist.mission else None,
        "skills": _grid(
            {"Skill": name, "Level": str(s.level), "Progress": s.progress_text(profile.rules)}
            | {"Attribute": s.attribute, "Talent": s.talent, "Effects": effects_text(s.effects)}
            for name, s in artist.skills.items()
        ),
        "techniques": _grid(_technique(profile, name) for name in artist.techniques),
        "traits": _grid(
            {"Trait": t.name, "Effects": effects_text(t.effects), "Injury": t.injury}
            | {"Dormant": t.dormant and "yes", "Description": t.description}
            for t in artist.traits
        ),
        "charms": _grid(_charm(profile, charm) for charm in artist.charms),
        "pills": _grid(
            {"Pill": p.name, "Count": p.count, "Aspect": p.aspect, "Grade": p.grade}
            | {"Heals": p.heals, "Effects": effects_text(p.effects), "Benefit": p.benefit}
            for p in artist.pills
        ),
        "materials": _grid(
            {"Material": m.name, "Count": m.count, "Aspects": ", ".join(m.aspects)}
            | {"Grade": str(m.grade), "Score": m.score is not None and signed(m.score)}
            for m in artist.materials
        ),
        "projects": _grid(map(_project, artist.projects)),
        "goals": _grid(
            {"Goal": g.name, "Progress": f"{g.banked}/{g.target}", "Trains": g.trains}
            for g in artist.goals
        ),
        "ascension": _ascension(profile),
        "granted": "; ".join(f"{s.name}: {effects_text(s.effects)}" for s in profile.granted),
        "relationships": _grid(
            {"Relationship": name, "Rank": f"{signed(rank)} ({RELATIONSHIPS[rank]})"}
            for name, rank in artist.relationships.items()
        ),
    }


def _grid(entries: Iterable[Row]) -> Grid | None:
    """A table without its empty columns."""
    rows = list(entries)
    header = tuple(key for key in (rows[0] if rows else ()) if any(row[key] for row in rows))
    cells = tuple(tuple(str(row[key] or "") for key in header) for row in rows)
    return Grid(header, cells) if rows else None


def _bonus(amount: int | Fraction) -> str:
    return signed(amount) if amount else ""


def _attributes(profile: Profile) -> str:
    bare = structs.asdict(profile.artist.attributes)
    return ", ".join(f"{a[:3].title()} {bare[a]}{_bonus(profile.bonus(a))}" for a in GROUP_OF)


def _technique(profile: Profile, name: str) -> Row:
    (technique, figures), study = profile.techniques[name], profile.artist.techniques[name]
    return {
        "Technique": technique.as_posted(figures, study.phase),
        "Progress": progress_text(profile, name),
        "Passive": effects_text(technique.effects(structs.replace(study, sustained=True))),
        "Sustained": study.sustained and "yes",
        "Insights": "; ".join(study.insights),
        "Description": technique.description,
    }


def progress_text(profile: Profile, name: str) -> str:
    """How near a technique is to its next phase, or to evolving."""
    (technique, figures), study = profile.techniques[name], profile.artist.techniques[name]
    if technique.integrated(study):
        return f"insights {len(study.insights)}/{technique.insights_to_evolve(profile.rules)}"
    return toward(study.paid, figures.aspects)


def _charm(profile: Profile, charm: Charm) -> Row:
    where = "stowed" if charm.stowed else "worn"
    if listing := charm.listing:
        since = f" ({listing.first_price}, {counted(listing.weeks, 'week')} ago)"
        where = f"on sale at {listing.price(profile.rules)}{since if listing.weeks else ''}"
    return {
        "Charm": charm.name,
        "Effects": effects_text(charm.effects),
        "Attack": charm.attack,
        "Charges": charm.charges is not None and f"{charm.charges}/{charm.max_charges}",
        "Refills": charm.refills,
        "Recharge": charm.recharge,
        "Contents": "; ".join(profile.artist.inside(charm)),
        "Build target": charm.build_target,
        "Where": where,
        "Description": charm.description,
    }


def _project(project: Project) -> Row:
    return {
        "Project": project.name,
        "Built": f"{project.built}/{project.design}",
        "Infused": project.constructed and f"{project.infused}/{project.build_target}",
        "Supplies": project.supplies,
        "Craft": project.craft != CHARM_CRAFT and project.craft,
        "Effects": effects_text(project.effects),
        "Attack": project.attack,
        "Charges": project.charges,
    }


def _ascension(profile: Profile) -> Shown:
    if not (step := profile.next_step):
        return by_aspect(profile.artist.ascension)
    needs = filter(None, (toward(profile.artist.ascension, step.anam), *step.conditions))
    return f"to {step.name}: {'; '.join(needs) or 'ready'}"


def stage_text(project: Project) -> str:
    if project.constructed:
        return f"infused {project.infused}/{project.build_target}"
    return f"built {project.built}/{project.design}"


def mission_text(mission: Mission) -> str:
    spent = (
        f"{r.category} {r.points}" + (f" ({r.item})" if r.item else "")
        for r in mission.requisitions
    )
    return "; ".join([f"{mission.name}, {mission.left} of {mission.points} points left", *spent])
