"""Words that colour an order and change nothing in it.

None of them denies, counts, compares, or says when. A word that could, such as "late", "sparingly"
or "useless", does not belong here: it is better left unread.
"""

from typing import Final

from dantian.games.unending.combat.orders.vocabulary import forms
from dantian.reading.words import Phrases, phrases

_GRAMMAR = """
    the a an our my your her his their its we i you she he they him them us me herself himself
    ourselves will should must shall can would is are be am being been to of on upon in
    into onto as at by for let lets there here all ought have has having got gotta gonna some either
    both each any too very such which whichever whatever what who own thing things way via through
    thus hence therefore toward towards about around across along
"""
_MANNER = """
    just simply please pls plz kindly also so ok okay alright well honestly basically really
    absolutely definitely obviously seriously still again instead ever whatsoever anyway anyways
    anymore gracefully politely graciously gently calmly boldly firmly quickly swiftly fast humbly
    honorably honourably proudly happily safely steadily patiently hard literally totally actually
    naturally indeed surely certainly clearly frankly personally ideally preferably strictly plainly
    purely merely truly entirely completely utterly directly straight right bravely fiercely
    furiously mercilessly ruthlessly viciously savagely aggressively defensively confidently coolly
    quietly loudly gladly cheerfully respectfully formally courteously elegantly neatly cleanly
    smoothly sharply briskly promptly faithfully dutifully diligently doggedly stubbornly
    consistently reliably freely liberally automatically properly accordingly sensibly wisely
    smartly meanwhile finally lastly additionally furthermore moreover besides overall essentially
    specifically namely period better most
"""
_CHAT = """
    lol lmao rofl haha imo imho tbh yolo btw fyi ngl fr ftw ig idk yeah yes yep yup yea hey oh ah um
    uh hmm welp look listen guys folks people everyone everybody friends dude bro bruh man girl boy
    baby chat team gang lads comrades thanks thx ty cheers sir madam gm qm op tldr edit note nb ps
    idc vote voting proposal suggestion idea summary
"""
_PRAISE = """
    trusty good great fine nice old ol dear beloved big mighty glorious humble faithful reliable
    precious little lovely sweet damn damned darn freaking frigging bloody stupid cheap expensive
    pricey solid signature simple easy sure safe steady sturdy stout strong powerful efficient
    effective economical sensible smart wise sound obvious clear plain honest proper correct classic
    famous famed legendary ancient noble elegant graceful swift quick deadly fearsome terrible
    fierce bold brave proud calm cool awesome amazing beautiful pretty shiny sacred holy favorite
    favourite usual regular normal basic tried true tested proven dependable boring fancy flashy
    juicy tasty bitter lucky secret hidden full heavy sharp blazing crackling shining gleaming
    defensive offensive aggressive ranged melee poor smug arrogant pompous young
"""
_NOUNS = """
    technique techniques tech techs trait charm move moves art arts skill ability spell stance form
    choice option options pick weapon tool button card trump ace plan tactic tactics strategy strat
    orders order doctrine rule rules instruction instructions approach policy method gameplan
    rotation lineup list kit arsenal repertoire toolkit menu fight duel bout battle spar combat ring
    arena field floor ground face head teeth chest jaw nose gut throat mouth hand hands hero heroine
    protagonist mc lady mistress master disciple cultivator friend buddy pal dignity grace honor
    honour style confidence pride courage heart spirit soul fury wrath might power strength force
    prejudice gusto vigor vigour smile grin bow salute nod pressure offense offence defense defence
    damage dice value efficiency advantage type matchup edge course business job work trick key
    ticket name game lesson taste dose helping love sake goodness god gods heaven heavens hell heck
"""
_VERBS = forms(
    """think say suggest propose reckon believe recommend advise urge insist vote feel like love
    remember ensure smile grin laugh bow salute breathe relax teach introduce treat enjoy proceed
    decide intend agree know mean see hope pray put set stand step"""
)
_PHRASES = f"""{_VERBS} | 'll | 's | 're | 'm | (i|we) 'd | going to | supposed to | meant to
| time to | go ahead and | go | goes | of course | at all | (under|in|for) any (circumstances|case
|reason) | whatever (you|we) do | (make|be) sure that? | (remember|think|say|propose|suggest
|vote) that | feel free | even once | any more | (don't|do not) (forget|hesitate|be afraid) to
| thank you | full stop | straight up | ol ' | against (him|her|them|it|the (foe|enemy|opponent))
| this (fight|duel|bout|match|spar|battle) | in (response|return|reply|answer|kind) | in a row
| back to back | before using | tl ; dr | keep it simple | nothing fancy | no frills | that's (it
|all) | done | on average | i . e .? | (and|then) (hope for the best|pray|profit)
| with everything we (have|'ve got|got) | (ignore|ignoring|regardless of|never mind|no matter
|whatever|damn|forget) the? (cost|costs|price) | (that|this) (round|turn|exchange) | at (the time
|the moment|that moment) | end of story | no (exceptions|questions asked|hesitation|mercy|shame
|regrets) | no ifs (or|and|, no) buts | for the win | from the (rotation|list|plan|menu|lineup)
| stop loss | " | ' | * | _ | ~"""

FILLER_WORDS: Final = phrases(
    " | ".join((*f"{_GRAMMAR} {_MANNER} {_CHAT} {_PRAISE} {_NOUNS}".split(), _PHRASES))
)
BRACKETS: Final = Phrases(names=dict.fromkeys("()[]", True))
