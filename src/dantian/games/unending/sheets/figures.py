"""What posts and charts follow on an artist's sheet."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import structs

from dantian.engine import Amount, Figure, Holding
from dantian.games.unending.sheets.belongings import Charm, Mission, Project
from dantian.games.unending.sheets.card import stage_text
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import RELATIONSHIPS, TALENTS, UNASPECTED


def followed(profile: Profile) -> dict[str, Iterable[Figure]]:
    artist, step = profile.artist, profile.next_step
    aspects = (aspect for aspect in artist.anam if aspect != UNASPECTED)
    attributes = structs.asdict(artist.attributes).items()
    owed = step.anam.items() if step else ()
    return {
        "anam_by_aspect": [Amount("Anam", artist.anam[a], part=a) for a in aspects],
        "attributes": [Amount(name.title(), score) for name, score in attributes],
        "talents": [Amount(f"{name.title()} talent", profile.talent(name)) for name in TALENTS],
        "ascension": [
            Amount(f"Toward {step and step.name}", artist.ascension.get(a, 0), cost, part=a)
            for a, cost in owed
        ],
        "mission": _mission(artist.mission),
        "skills": _skills(profile),
        "techniques": _techniques(profile),
        "traits": [Holding(t.name, "injury" if t.injury else "trait") for t in artist.traits],
        "charms": _charms(artist.charms),
        "projects": _projects(artist.projects),
        "goals": _goals(profile),
        "relationships": _relationships(artist.relationships),
        "consequences": [Holding(text, "consequence") for text in artist.consequences],
    }


def _mission(mission: Mission | None) -> Iterator[Figure]:
    if mission:
        yield Holding(mission.name, "mission")
        yield Amount("Requisition points", mission.left, mission.points, of=mission.name)


def _skills(profile: Profile) -> Iterator[Figure]:
    for name, skill in profile.artist.skills.items():
        yield Holding(name, f"skill, level {skill.level}")
        yield Amount("Level", skill.level, of=name)
        if (needed := skill.needed(profile.rules)) or skill.progress:
            told = "" if needed else skill.toward_next(profile.rules)
            yield Amount("Progress", skill.progress, needed, of=name, text=told)


def _techniques(profile: Profile) -> Iterator[Figure]:
    for name, (technique, figures) in profile.techniques.items():
        study = profile.artist.techniques[name]
        yield Holding(name, "technique")
        yield Amount("Phase", study.phase, technique.phases, of=name)
        if technique.integrated(study):
            needed = technique.insights_to_evolve(profile.rules)
            yield Amount("Progress", len(study.insights), needed, of=name, part="insights")
            continue
        for aspect, cost in figures.aspects.items():
            yield Amount("Progress", study.paid.get(aspect, 0), cost, of=name, part=aspect)


def _charms(charms: Iterable[Charm]) -> Iterator[Figure]:
    for charm in charms:
        yield Holding(charm.name, "charm")
        if charm.charges is not None:
            yield Amount("Charges", charm.charges, charm.max_charges, of=charm.name)


def _projects(projects: Iterable[Project]) -> Iterator[Figure]:
    for each in projects:
        yield Holding(each.name, f"project, {stage_text(each)}")
        yield Amount("Built", each.built, each.design, of=each.name)
        if each.constructed:
            yield Amount("Infused", each.infused, each.build_target, of=each.name)


def _goals(profile: Profile) -> Iterator[Figure]:
    for goal in profile.artist.goals:
        yield Holding(goal.name, f"goal, {goal.banked}/{goal.target}")
        yield Amount("Progress", goal.banked, goal.target, of=goal.name)


def _relationships(ranks: Mapping[str, int]) -> Iterator[Figure]:
    for name, rank in ranks.items():
        word = RELATIONSHIPS[rank].lower()
        yield Holding(name, f"relationship, {word}")
        yield Amount("Rank", rank, of=name, text=f"{rank}, {word}")
