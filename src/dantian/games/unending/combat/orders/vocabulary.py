"""The words in which people give orders. Comparisons are in `dantian.reading`."""

from enum import Enum, auto
from typing import Final

from dantian.games.unending.combat.tactic import Style
from dantian.reading.words import Phrases, phrases


class Joint(Enum):
    """What stands between two clauses."""

    STOP = auto()
    COMMA = auto()
    AND = auto()
    BUT = auto()
    OR = auto()
    THEN = auto()
    OTHERWISE = auto()
    RATHER = auto()
    """The one before is preferred: "A > B"."""


class Mark(Enum):
    """What a word says of the deed in its clause."""

    USE = auto()
    ANSWER = auto()
    SPAM = auto()
    """It is used round after round, so what comes after it waits until it cannot be paid for."""
    ALWAYS = auto()
    """So too, and no condition of a clause before holds for it."""
    AFFORD = auto()
    """It is used whenever it can be, so it goes before a move that is merely named."""
    DEFAULT = auto()
    """It is used when nothing else is called for."""
    OPEN = auto()
    START = auto()
    """It opens, and may well go on until something replaces it."""
    NOW = auto()
    SWITCH = auto()
    LATER = auto()
    OTHERWISE = auto()
    FINISH = auto()
    NEVER = auto()
    SAVE = auto()
    KEEP = auto()
    """It is saved or it is kept up, as other words say."""
    WAIT = auto()
    ONLY = auto()
    PRIORITY = auto()
    YIELD = auto()
    FIGHT_ON = auto()
    TARGET = auto()
    WITH = auto()
    IT = auto()


JOINTS: Final = Phrases(
    {
        ". | ! | ; | …": Joint.STOP,
        ", | : | - | - -": Joint.COMMA,
        "and | & | plus | as well as": Joint.AND,
        "but | however | though | although | except that": Joint.BUT,
        "or | nor | /": Joint.OR,
        """then | -> | --> | => | → | next | followed up? (by|with) | at (which|that) point
        | before (switching|swapping|moving|going|changing|settling) (on|over)? (to|into)
        | follow (it|that)? up? with | follow (it|that)? up""": Joint.THEN,
        """otherwise | or? else | if not | failing that | in (which|that) case
        | in (all|any) other (case|cases) | for (anything|everything) else
        | against (anything|everything) else""": Joint.OTHERWISE,
        "> | > > | over | ahead of | in preference to": Joint.RATHER,
    }
)

_HIM = "(him|her|them|it|the (foe|enemy|opponent|guy))"
_ROUND = "(round|turn|exchange|clash|time)"
_FIGHT = "(fight|duel|bout|match|battle|spar|way|time)"
_PAY = "(afford|pay for|pay|use|cast|manage) (it|to|them|one)?"
_HIT = """(hit|hitting|attack|attacking|hammer|hammering|blast|blasting|pound|pounding|pummel|poke
|poking|pepper|smack|whack|batter|press|pressure|harass|punish|nail|zap|bombard|beat)"""
_ANSWER = """(answer|answers|answering|counter|counters|countering|respond|responds|reply|replies
|meet|meets|block|blocks|blocking|parry|parries|deflect|react|retaliate|punish|catch|intercept)"""

ANSWERS: Final = phrases(f"{_ANSWER} to? | (defend|guard) against | deal with | handle")
MARKS: Final = Phrases(
    {
        f"""use | uses | using | used | cast | casts | casting | throw | throws | throwing | play
        | throw (out|up|in) | fire | fires | fire off | launch | unleash | go with | goes with
        | pick | choose | do | try | run with | (bring|break|pull|whip|bust) out | put up | raise
        | deploy | (fight|fighting|strike|strikes|attacks|hit back|strike back|swing|go in|come in
        |defend) with | strike {_HIM} with | {_HIT} (away|away at)? | (let loose|open fire|go all in
        |go all out) with? | (turtle|hunker|hide|shelter|hole) (up|down)? (behind|with) | go
        (on the)? defensive | (chip away|wear {_HIM} down|grind {_HIM} down|whittle {_HIM} down)
        | turtle up? | take | takes | taking | pop | pops | popping | swallow | swallows
        | swallowing | eat | eats | drink | down | chug | consume | gulp down? | crack | crunch
        | munch | quaff | pop open | invoke | invokes | invoking | trigger | triggers | triggering
        | activate | activates | activating | call (on|upon) | tap | tap into | burn | spend
        | spending | blow | draw on | cash in | kick in | negate (a|the|one|that)? box with
        | negate with | (waste|wasting|spend|spending|burn|burning) (any|our|her|his)? (anam
        |time) on | waste | wasting | touch | bother (with|using)?""": Mark.USE,
        f"{_ANSWER} (it|that|those|these|him|her|them)?": Mark.ANSWER,
        f"""spam | spams | spamming | (stick|sticks|sticking) (to|with) | (stay|stays) (on|with)
        | (rely|relies|relying|lean|leaning) on | (settle|settling) (into|on|in with) | nothing but
        | (every|each) single? {_ROUND} | over and over again? | again and again | repeatedly
        | on repeat | nonstop | non stop | all the way | all day | constantly | exclusively | up
        | going | coming | and nothing else | nothing else | round after round""": Mark.SPAM,
        f"""always | throughout (the {_FIGHT})? | for? the (whole|entire) {_FIGHT}
        | all {_FIGHT} long? | (keep|keeps) on? (using|casting|throwing|firing|spamming|{_HIT})
        | keep (on|at it) with | (continue|carry on) (with|using|to use)? | at all times
        | from start to finish | start to finish | all the way through | no matter what ((he
        |she) does|happens)? | regardless | whatever (happens|(he|she) does) | for the duration
        | until (the (very|bitter)? end|(it|the {_FIGHT}) (is|'s) (over|done)|the {_FIGHT} ends)
        | until (we win|(he|she|someone|somebody|one of us) (drops|falls|goes down|(is
        |'s) down))""": Mark.ALWAYS,
        f"""(if|when|whenever|while|for? (as|so) long as|as (often|much) as|(any|every) time)
            ((we|she|he|i|you) (can|can still) ({_PAY})? | (it (is|'s))? (possible|affordable|able)
            | (we|she|he|i|you) (have|has|'ve got) (the|enough) anam (for it|to spare)?
            | (our|her|his|the)? anam (lasts|allows|holds|holds out|permits) | it lasts)
        | anam permitting | where possible | wherever possible
        | (until|till) ((we|she|he|i|you) (can't|cannot|can no longer) ({_PAY})? (anymore|any more)?
            | it (is|'s) (unaffordable|no longer affordable))""": Mark.AFFORD,
        """(default|defaults|defaulting) to | by default | default | normally | usually | generally
        | mostly | mainly | in general | (fall|falls|falling|drop) back (on|to|onto|upon) | fallback
        | as (a|an|the|our|her|his) (default|fallback|backup|back up|standby|staple|workhorse|filler
            |bread and butter|go to|mainstay|main (attack|move|technique)|baseline)
        | (go|goes|going|switch|swap|get) back to | back to | return to | revert to | resume
        | the rest of the time | backup""": Mark.DEFAULT,
        """(open|opens|opening) (up|strong|hard|big|the (fight|duel|bout|match))? (with|on|by)
        | (lead|leads|leading) (off|in|out)? with | kick (it|things)? off with | opener | opening
        | as (an|the|our|her|his) (opener|opening move?) | to (open|start|begin) (with|off)?
        | (first|opening) (move|attack) | first | first (off|of all|thing|up) | out of the gate
        | at the (very)? (start|outset|beginning) (of the (fight|duel|bout|match))?
        | before (the (fight|duel|bout|match) (starts|begins)?|we (start|begin)|anything else)
        | right? off the bat | up front | for starters""": Mark.OPEN,
        """(start|starts|starting|begin|begins) (off|out|things off|the (fight|duel|bout|match))?
            (with|on|by) | at first | initially""": Mark.START,
        """immediately | (right|straight) away | straightaway | at once | right (now|then) | now
        | asap | as soon as possible | on the spot | instantly""": Mark.NOW,
        """(switch|switches|switching|swap|swaps|swapping|change|changes|shift|move|transition|pivot
            |drop|downgrade|go) (over|on|down)? (to|into) | switch""": Mark.SWITCH,
        f"""after (that|this|which) | afterwards | afterward | thereafter | from (then
        |there) on? out? | for? the (rest|remainder) (of (the {_FIGHT}|it))?
        | for the remaining rounds | (every|each) {_ROUND} after that? | after | subsequently
        | from that point on?""": Mark.LATER,
        f"(finish|finishing) {_HIM}? off? | to finish {_HIM}? off? | go for the kill": Mark.FINISH,
        """never | avoid | avoids | avoiding | not | don't | doesn't | no | no more | won't
        | shouldn't | mustn't | skip | forget about? | stop | quit | (stay|keep) (away from|off)
        | lay off | steer clear of | refrain from | hold off on? | ban | ditch | no need (to|for)
        | under no circumstances | (anything|everything|any (move|technique)) (but|except
        |other than) | (is|are) (banned|forbidden|off limits|off the table)
        | without""": Mark.NEVER,
        """save | saves | saving | hold | holds | holding | reserve | (hold|hang) (on to|onto|back)
        | sit on | in reserve | in (our|her|his|the) back? pocket | back | conserve
        | bank""": Mark.SAVE,
        "keep | keeps | keeping": Mark.KEEP,
        "wait | waits": Mark.WAIT,
        "only | solely": Mark.ONLY,
        """priority (order|list)? is? | priorities | in (that|this) order of (priority|preference)
        | in? order of (priority|preference) | preference | prefer | prefers | favor | favour
        | prioritize | prioritise""": Mark.PRIORITY,
        """yield | yields | yielding | surrender | surrenders | surrendering | concede | concedes
        | conceding | (give|gives|giving) (up|in) | forfeit | forfeits | tap out | bow out | submit
        | throw in the towel | call it (quits|off|a day) | (admit|accept|concede) defeat | resign |
        (yield|concede|forfeit) the (fight|duel|bout|match) | back down | stand down""": Mark.YIELD,
        """fight (on|it out)? to the (very|bitter)? (end|death|last|finish|last box)
        | go down (fighting|swinging)""": Mark.FIGHT_ON,
        """(go|goes) (for|after) | target | targets | targeting | (focus|concentrate) fire? on?
        | gang up on | take (out|down) | pile on | aim (for|at) | engage
        | move on to""": Mark.TARGET,
        "with | (boosted|backed|powered) (by|with) | (along|together) with | +": Mark.WITH,
        "it | that | this": Mark.IT,
    }
)
CANNOT_PAY: Final = phrases(
    f"""(if|when|once|whenever|after) ((we|she|he|i|you) (can't|cannot|can no longer) ({_PAY})?
    | (it|that) (is|'s|gets|becomes) (unaffordable|too expensive|no longer affordable)
    | (we|she|he|i|you) (don't|doesn't|no longer) (have|has) (the|enough) anam (for it?)?
    | (it|that) runs out | there (is|'s) not enough anam (for it?)?)"""
)
STYLES: Final = Phrases[Style](
    {
        f"""greedy | greedily | (be|play|go|fight|pick) (it)? (greedy|greedily) | greedy play
        | (whichever|whatever|the) (technique|move|attack|one|option)? (that|which)?
            (gives|gets|rolls|yields|has|scores|nets|offers|brings|with) (us|her|him)? the?
            (most|highest|best) (expected|average)? (successes|roll) (on average)?
            ((that|this|each|every) {_ROUND})?
        | (maximize|maximise) (our|her|his)? (expected)? successes""": "greedy",
        """best | best play | (play|fight|pick) (optimally|smart|it smart) | optimal play
        | (whatever|whichever (technique|move)?) (is|'s|works|seems|looks) best | play it by ear
        | (your|her|his|our) best? (judgement|judgment|discretion) | improvise""": "best",
    }
)
PILLS: Final = Phrases(
    {
        "(a|an|one|another)? (pill|pills|medicine|elixir)": "",
        "(a|an|one)? (healing|health) (pill|pills|medicine|elixir)": "heals",
        "(a|an|one)? anam (pill|pills|medicine|elixir)": "refills",
    }
)
COUNTS: Final = Phrases({"once | one time": 1, "twice": 2, "thrice": 3})
TIMES: Final = phrases("(times|rounds|round|turns|turn|exchanges|clashes) (in a row|straight)?")
INSTEAD: Final = phrases("(instead of|rather than|in place of) using?")

FILLER_WORDS: Final = phrases(
    f"""the | a | an | our | my | your | her | his | their | we | i | you | she | he | they | him
    | them | us | 'll | will | should | must | shall | let's | lets | (want|wants|need|needs|ought
    |try) to | (have|has) to | (have|let) (her|him) | i (say|think|vote|'d say) | i'd | we'd
    | go ahead and | just | simply | please | also | so | ok | okay | alright | well | honestly
    | basically | really | absolutely | definitely | obviously | of course | seriously | still
    | again | instead | ever | at all | whatsoever | (under|in|for) any (circumstances|case|reason)
    | whatever (you|we) do | (make sure|be sure|remember) (to|that)? | feel free to | don't (forget
    |hesitate|be afraid) to | (technique|techniques|trait|charm|move) | gracefully | politely
    | graciously | hard | period | (on|at|against|into) {_HIM} | in (this|the) (fight|duel|bout
    |match) | this (fight|duel|bout|match) | in (response|return|reply) | in a row | back to back
    | to use | before using | own | trusty | good old | (the|my|our)? battle? (plan|tactic|tactics
    |strategy|orders) is? | anymore | any more | keep it simple | nothing fancy | no frills | simple
    | that's (it|all) | anyway | even once | (and|then) (hope for the best|pray) | " | ' | * | _
    | meanwhile | finally | lastly | either"""
)
BRACKETS: Final = Phrases(names=dict.fromkeys("()[]", True))

STATEMENT: Final = phrases(
    """'s | is | are | 're | was | isn't | aren't | has | have | 've | costs | beats | counters
    | hits | deals | rolls | does | loses | eats | burns | likes | loves | favors | favours | relies
    | tends | seems | looks | can't | cannot | can | always | only | usually | never | doesn't
    | don't | won't | will | 'll | opens | uses | know | knows | got | outclasses | outmatches
    | need | needs"""
)
"""The verbs with which a remark tells how things are."""
NAMES_A_FACT: Final = phrases("costs | beats | counters | hits | deals | rolls | loses | eats")
SUBJECTS: Final = phrases(
    """it | this | that | he | she | we | they | there | i | anam | (his|her|our|their) anam
    | this (guy|fight|duel|one)"""
)
REASONS: Final = phrases(
    """because | since | cause | as (it|he|she|we|they|that|this) | so that | given that | seeing as
    | so (we|he|she|they|it) (can|can't|don't|doesn't|won't|have|has|get|keep|save|never)
    | which (is|beats|counters|costs|has|should|gives|saves) | no (point|sense|shame|reason|use)"""
)
PURPOSES: Final = phrases(
    """(in order|so as|just)? to (save|conserve|preserve|stretch|stall|wear|tire|grab|seize|steal
    |test|probe|feel|be|make|set|see|gauge|buy|weather|outlast|soften|recover|refill|refuel|restore
    |top|replenish|stay|keep|get|put|show|avoid|turn|swing|win|catch|force|bleed|drain|play|tank
    |soak) | for (safety|efficiency|the type? advantage|(max|maximum|big|extra) damage|the (extra
    |bonus) dice)"""
)
ORDERING: Final = phrases(
    """if | when | whenever | unless | until | till | while | once | after | before | except | then
    | otherwise | else | instead | but | as soon as | as long as | should | must | use | using
    | take | pop | swallow | switch | spam | open | yield | yielding | surrender | surrendering
    | concede | conceding | (give|giving) up | flee | fleeing | retreat | run away | going to
    | gonna | twice"""
)
"""A remark with one of these in it may be part of an order, and so is not passed over."""
