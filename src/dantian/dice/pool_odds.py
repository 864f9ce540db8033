"""The distribution of a quest pool."""

from dantian.dice.draws import Pool
from dantian.dice.pmf import Pmf, depth_for
from dantian.dice.series import explosions


def pool_pmf(pool: Pool, *, exact: bool) -> Pmf:
    # Of 100 ways for a die and its reroll to fall, one ends on 1 and 11 on each other face.
    ways, scale = (11, 100) if pool.reroll_ones else (1, 10)
    low, high = range(1, pool.explode), range(pool.explode, 11)
    explodes = len(high) * ways / scale
    depth = depth_for(explodes, pool.count, exact=exact)

    def part(faces: range, *, added: bool = False, out_of: int = scale) -> Pmf:
        scores: dict[int, int] = {}
        for face in faces:
            score = pool.score(face, added=added)
            scores[score] = scores.get(score, 0) + (1 if face == 1 else ways)
        return Pmf.of(scores, exact=exact, scale=out_of)

    alike = pool.added_explode and pool.added_subtract and pool.target <= pool.explode
    if alike and pool.count and not exact:
        # Each die ends on one low face, and each explosion on the way is one success.
        ends = part(low, out_of=scale - len(high) * ways).times(pool.count)
        most = pool.count * (depth + 1)
        net = ends + Pmf.listed(*explosions(pool.count, explodes, most)).whole()
    else:
        again, stop = part(high), part(low, added=True)
        added = Pmf.run(again, stop, depth) if pool.added_explode else Pmf.union([again, stop])
        net = Pmf.union([part(low), again + added]).times(pool.count)
    return net.at_least(0) if pool.floor else net
