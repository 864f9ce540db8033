"""An artist's derived values, and how the sheet is printed."""

from collections.abc import Iterable

from dantian.engine import Gauge, Grid, Shown
from dantian.engine.schema.plain import plain
from dantian.games.unending.effects import effects_text
from dantian.games.unending.sheets.belongings import Charm, Mission, Project
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import (
    GROUP_OF,
    RELATIONSHIPS,
    TALENTS,
    TRACKS,
    UNASPECTED,
    by_aspect,
)
from dantian.numbers import figure, signed


def derived(profile: Profile) -> dict[str, object]:
    artist = profile.artist
    return {
        "talents": {name: profile.talent(name) for name in TALENTS},
        "anam": artist.held,
        "anam_by_aspect": artist.anam,
        "anam_threshold": profile.anam_threshold,
        "damage_threshold": profile.damage_threshold,
        "storage": profile.bonus("storage") or None,
        "stress": {
            track: {"filled": artist.stress.filled(track), "boxes": profile.boxes(track)}
            for track in TRACKS
        },
        "techniques": {
            name: plain(artist.techniques[name])
            | plain(figures)
            | {"dice": figures.dice, "phases": technique.phases}
            for name, (technique, figures) in profile.techniques.items()
        },
        "charms": [
            plain(charm) | ({"price": charm.listing.price(profile.rules)} if charm.listing else {})
            for charm in artist.charms
        ],
        "projects": [plain(p) | {"build_target": p.build_target} for p in artist.projects],
    }


def anam_gauge(profile: Profile) -> Gauge:
    return Gauge("Anam", profile.artist.held, profile.anam_threshold)


def stress_gauges(profile: Profile) -> tuple[Gauge, ...]:
    filled = profile.artist.stress.filled
    return tuple(Gauge(t.title(), filled(t), profile.boxes(t), boxes=True) for t in TRACKS)


def stocks(profile: Profile) -> list[Gauge]:
    """What an effect's condition can test."""
    filled = profile.artist.stress.filled
    tracks = [Gauge(f"{t} stress", filled(t), profile.boxes(t)) for t in TRACKS]
    in_all = sum(map(filled, TRACKS)), sum(map(profile.boxes, TRACKS))
    return [anam_gauge(profile), *tracks, Gauge("stress", *in_all)]


def printed(profile: Profile) -> dict[str, Shown]:
    artist = profile.artist
    return {
        "anam": anam_gauge(profile),
        "stress": stress_gauges(profile),
        "step": artist.step,
        "anam_by_aspect": by_aspect(artist.anam) if set(artist.anam) - {UNASPECTED} else None,
        "anam_threshold": None,
        "willing": None,
        "healing": f"{artist.healing} of {profile.points_per_box}" if artist.healing else None,
        "drive": figure(artist.drive),
        "attributes": _attributes(profile),
        "talents": by_aspect({name: profile.talent(name) for name in TALENTS}),
        "overrides": "; ".join(
            f"{key.replace('_', ' ')} {stated.value} ({stated.why})"
            for key, stated in artist.overrides.items()
        ),
        "relationships": ", ".join(
            f"{name} {signed(rank)} ({RELATIONSHIPS[rank]})"
            for name, rank in artist.relationships.items()
        ),
        "mission": mission_text(artist.mission) if artist.mission else None,
        "skills": _grid(
            ("Skill", "Level", "Attribute", "Talent", "Lends"),
            (
                (name, str(s.level), s.attribute, s.talent or "", effects_text(s.effects))
                for name, s in artist.skills.items()
            ),
        ),
        "techniques": _grid(
            ("Technique", "Type", "Phase", "Roll", "Cost", "Next", "Passive"),
            (_technique(profile, name) for name in artist.techniques),
        ),
        "traits": _grid(
            ("Trait", "Effects", "Injury"),
            ((t.name, effects_text(t.effects), t.injury or "") for t in artist.traits),
        ),
        "charms": _grid(
            ("Charm", "Effects", "Where"),
            ((c.name, effects_text(c.effects), _where(profile, c)) for c in artist.charms),
        ),
        "projects": _grid(
            ("Unfinished charm", "Stage", "Effects"),
            ((p.name, stage_text(p), effects_text(p.effects)) for p in artist.projects),
        ),
    }


def _grid(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Grid | None:
    """A table without its empty columns."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    if not columns:
        return None
    head, *body = zip(*columns, strict=True)
    return Grid(head, tuple(body))


def _attributes(profile: Profile) -> str:
    return ", ".join(
        f"{name[:3].title()} {getattr(profile.artist.attributes, name)}"
        + (signed(bonus) if (bonus := profile.bonus(name)) else "")
        for name in GROUP_OF
    )


def _technique(profile: Profile, name: str) -> tuple[str, ...]:
    (technique, figures), study = profile.techniques[name], profile.artist.techniques[name]
    return (
        name,
        technique.type,
        f"{study.phase}/{technique.phases}",
        f"{figures.dice}d10s{10 - figures.grade}",
        str(figures.cost),
        progress_text(profile, name),
        effects_text(figures.passive),
    )


def progress_text(profile: Profile, name: str) -> str:
    """How near a technique is to its next phase, or to evolving."""
    (technique, figures), study = profile.techniques[name], profile.artist.techniques[name]
    if technique.integrated(study):
        return f"insights {len(study.insights)}/{technique.insights_to_evolve(profile.rules)}"
    return ", ".join(f"{a} {study.paid.get(a, 0)}/{n}" for a, n in figures.aspects.items())


def _where(profile: Profile, charm: Charm) -> str:
    if charm.listing:
        return f"on sale at {charm.listing.price(profile.rules)}"
    return "stowed" if charm.stowed else "worn"


def stage_text(project: Project) -> str:
    if project.constructed:
        return f"infused {project.infused}/{project.build_target}"
    return f"built {project.built}/{project.design}"


def mission_text(mission: Mission) -> str:
    spent = (f"{r.item or r.category} {r.points}" for r in mission.requisitions)
    return "; ".join([f"{mission.name}, {mission.left} of {mission.points} points left", *spent])
