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
    THAT_CASE = auto()
    """What follows is for the exception just made: "A unless X, in which case B"."""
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
    FIRST = auto()
    """It opens; but "A first, with B as a backup" is a ranking."""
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


def forms(verbs: str) -> str:
    """A pattern for each of these verbs with any ending. A form that is no word does no harm.

    >>> all(word in phrases(forms("spam use")) for word in ("spams", "spamming", "using", "used"))
    True
    """
    spelled = []
    for verb in verbs.split():
        stems = (verb.removesuffix("e"), verb + verb[-1])
        spelled += [verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies" if verb[-1] == "y" else verb]
        spelled += [stem + ending for stem in stems for ending in ("ing", "ed")]
    return f"({'|'.join(dict.fromkeys(spelled))})"


_WE = "(we|she|he|i|you|they)"
_OUR = "(our|her|his|my|your|the)"
_HIM = "(him|her|them|it|the (foe|enemy|opponent|guy|man|bastard))"
_ROUND = "(round|turn|exchange|clash|time|attack)"
_ROUNDS = "(rounds|turns|exchanges|clashes)"
_FIGHT = "(fight|duel|bout|match|battle|spar|contest|combat|engagement|matter|thing)"
_PAY = "(afford|pay for|pay|use|cast|manage|fuel|sustain|power|keep) (it|to|them|one|it up)?"
_ANAM = "(anam|qi|core|reserves|tank|budget|energy|fuel)"
_ANSWER = forms(
    """answer counter respond reply meet block parry deflect react retaliate punish catch intercept
    greet match receive absorb stuff nullify repel rebuff"""
)
WIELDS: Final = forms(
    """use cast throw play fire launch unleash pick choose select try raise deploy employ apply
    wield perform execute loose hurl fling sling toss chuck lob send shoot swing strike attack hit
    hammer blast pound pummel poke pepper smack whack batter press harass nail zap bombard slam jab
    smash smite bash wallop clobber thwack bonk yeet barrage pelt assail lash rain pour run
    work bring summon conjure erect weave unfurl show give feed serve deliver opt resort stoop trust
    shelter hide turtle hunker defend guard shield fight do come charge rush commit make offer"""
)
"""Verbs for using a move, whoever does it."""
_CONSUMES = forms(
    """take pop swallow eat drink down chug consume gulp crack crunch munch quaff chew bite ingest
    imbibe scarf slug knock invoke trigger activate call tap burn spend expend blow draw find proc
    engage light pull grab channel reach dig catch waste touch bother need want get"""
)
_GOES = forms("go")
_KEEPS = forms("keep continue")
_ING = "({})".format("|".join(form for form in WIELDS[1:-1].split("|") if form.endswith("ing")))

JOINTS: Final = Phrases(
    {
        ". | ! | ; | … | \N{BULLET}": Joint.STOP,
        ", | : | - | - - | =": Joint.COMMA,
        "and | & | plus | as well as": Joint.AND,
        "but | however | though | although | except that | yet | that said | exception": Joint.BUT,
        "or | nor | /": Joint.OR,
        f"""then | -> | --> | => | → | next | followed up? (by|with) | at (which|that) point
        | whereupon | only then | second (up|step) | secondly
        | before {forms("switch swap move go change settle shift turn")} (on|over)? (to|into)
        | {forms("follow")} (it|that)? (up|through)? with?""": Joint.THEN,
        """otherwise | or? else | if not | if no , | failing (that|which|this)
        | (in|for|at|on|under) (all|any|every) other (case|cases|times|time
        |circumstances|situation|situations|occasions|rounds|turns) | elsewise | other than that |
        (apart|aside) from that | (for|against|vs|on|to)? (anything|everything|all) else (gets|he
        (does|throws|uses))? | outside of that | beyond that | barring that | if that (fails
        |is not possible) | any other time | (the)? rest of the time | (until|till|before) (then
        |this|that) | up to then | in the meantime""": Joint.OTHERWISE,
        "in (which|that) (case|event)": Joint.THAT_CASE,
        "> | > > | over | ahead of | in preference to": Joint.RATHER,
    },
    names={"|": Joint.STOP},
)

ANSWERS: Final = phrases(f"{_ANSWER} to? | (defend|guard) against | deal with | handle")
MARKS: Final = Phrases(
    {
        f"""({WIELDS}|{_CONSUMES}) (on|upon|in|into|to|at|for|behind|forth|with)? | {_GOES} (with
        |in with|all in|all out|ham|nuts|wild|hard|to town|on the? (offensive|attack)|(on the)?
        (defensive|defense|defence)) | (open|let loose|let) (fire|rip|fly|loose)
        | {forms("bring break pull whip bust throw lash dish trot roll")} out | (fire|set|let) off
        | {forms("put throw set turtle hole fire use eat pull bring call whip")} up | (turtle|hole
        |hunker) (up|down) behind | {forms("rain hunker gulp wolf choke scarf slam lay bear")} down
        | lay into | cash in | {forms("hit strike fire knock toss fight swing")} back | kick in |
        (pop|crack|break) open | {forms("chip hammer blast fire peck poke whittle plink")} away
        | let {_HIM} have it | {forms("wear grind whittle beat")} {_HIM} down | light {_HIM} up
        | take (cover|shelter) | negate (a|the|one|that)? box? with | (retreat|retreats) behind
        | made | drawn | thrown | {forms("waste spend burn blow")} (any|{_OUR})? (anam|time|qi) on
        | {forms("stay remain play")} (defensive|aggressive|on the (defensive|offensive)) with
        | do {_OUR} best with | taken | brought""": Mark.USE,
        f"{_ANSWER} (it|that|those|these|him|her|them)? | met | response": Mark.ANSWER,
        f"""{forms("spam repeat mash chain loop")} it? | {forms("stick")} (to|with)
        | {forms("stay remain sit camp")} (on|with|behind) | nothing (but|except|other than)
        | {forms("rely lean depend live")} heavily? (on|upon) | {forms("settle")} (into|on|in|down)
        | (every|each) single? {_ROUND} | (all|every) {_ROUNDS} | over and over again? | on (repeat
        |loop) | again and again | repeatedly | nonstop | non stop | all (the way|day)
        | all day long | going | constantly | exclusively | up | coming | and? nothing else
        | relentlessly | continuously | (round|turn|time) after (round|turn|time) | forever
        | endlessly | ad (nauseam|infinitum) | go (brr|brrr|brrrr) | (pure|straight|mono) | and
        (only|just) that | non - stop | alone | without (pause|cease|ceasing|stopping|rest|fail
        |exception|letup) | all the time""": Mark.SPAM,
        f"""always | throughout (the {_FIGHT})? | (for|through)? the (whole|entire) ({_FIGHT}|time
        |way) | (whole|entire) {_FIGHT} | all {_FIGHT} long? | the whole way through
        | all the way through | {_KEEPS} on? ({_ING}|spamming) | keep (on|at it) with | (continue
        |continues|carry on) (with|to use)? | at all times | from? (start|beginning|first|bell) to
        (finish|end|last|bell) | all through | from the (first|opening) ({_ROUND}|bell|blow) (to
        |until|till) the (last|end) | no matter what ((he|she) (does|uses|throws)|happens)?
        | regardless (of what (he|she) does)? | whatever (happens|(he|she) (does|uses|throws))
        | for the duration | come what may | (until|till|to) (the (very|bitter)? end|(it
        |the {_FIGHT}) (is|'s) (over|done|decided)) | (until|till) the {_FIGHT} ends | in (every
        |all) (case|cases) | (don't|do not|never) let up | (until|till) (we win|victory|(he|she
        |someone|somebody|one of us) (drops|falls|goes down|(is|'s) (down|beaten|done|dead)
        |stops moving|gives up|yields))""": Mark.ALWAYS,
        f"""(if|when|whenever|while|for? (as|so) long as?|as (often|much|many times) as|(any
        |every|each) {_ROUND} that?) ({_WE} (can|can still|can possibly) ({_PAY})?
        | (it (is|'s))? (possible (to pay)?|affordable|able)
        | {_WE} still? (have|has|'ve got) (the|enough|sufficient) {_ANAM}
        (for it|to spare|to pay)? | {_WE} ('re|are|is|'s|am) able to? | there (is
        |'s) enough? anam for it | available | {_OUR}? {_ANAM} (lasts|last|allows|allow|holds
        |holds out|permits|will allow) | it lasts | it can be (paid for|afforded)) | anam permitting
        | (where|wherever) possible | (at)? every (chance|opportunity) (we get)? | (until|till)
        ({_WE} (can't|cannot|can not|can no longer) ({_PAY})? (anymore|any more)? | it (is|'s)
        (unaffordable|no longer affordable) | (it|they) (runs|run) out | {_WE} ('re|are|is|'s)
        (broke|tapped out|spent|dry|empty) | {_WE} (run|runs) dry | {_OUR} (tank|core) (is|runs)
        (dry|empty))""": Mark.AFFORD,
        f"""{forms("default")} to? | by default | normally | usually | generally | ordinarily
        | mostly | mainly | in general | as a rule | {forms("fall drop")} back (on|to|onto|upon)?
        | fallback | (as (a|an|{_OUR}))? (default|fallback|backup|back up|standby|staple|workhorse
        |filler|secondary|bread and butter|mainstay|baseline|standard) (attack|move|technique
        |option)? | as {_OUR} go to | {forms("go switch swap get")} back to | back to
        | {forms("resume")} | {forms("return revert")} to | most of the time | make do with
        | plan b""": Mark.DEFAULT,
        f"""{forms("open")} (up|strong|hard|big|the {_FIGHT})? (with|on|by)? | opener
        | {forms("lead")} (off|in|out)? with? | kick (it|things)? off with | come out swinging | to
        (open|start|begin) (with|off)? | firstly | first (off|of all|thing|up|things first)
        | (first|opening) (move|attack|shot|strike|salvo|blow|gambit|volley|technique|action) |
        (straight|right)? out of the gate | (at|from) the (bell|gong|signal) | alpha strike | at the
        (very)? (start|outset|beginning) (of the {_FIGHT})? | right? off the bat | up front | before
        (the {_FIGHT} (starts|begins)?|we (start|begin)|anything else) | for starters |
        (the)? first thing (he|she|they) (sees|see|feels)""": Mark.OPEN,
        "first": Mark.FIRST,
        f"""{forms("start begin commence")} (off|out|things off|the {_FIGHT})? (with|on|by)?
        | at first | initially""": Mark.START,
        """immediately | (right|straight) (away|off) | straightaway | at once | right (now|then)
        | now | asap | as soon as possible | on the spot | instantly | promptly | without (delay
        |hesitation) | then and there | from the (very)? (start|outset|beginning
        |get go)""": Mark.NOW,
        f"""
        {forms("switch swap change shift move transition pivot drop downgrade go turn pass")}
        (over|on|down|gears)? (to|into|onto) | retreat to | {forms("switch swap")}""": Mark.SWITCH,
        f"""after (that|this|which) | afterwards | afterward | thereafter | subsequently | after
        | from (then|there|that point|that moment|here) (on|onward|onwards|forward)? out?
        | henceforth | for? the (rest|remainder) (of (the ({_FIGHT}|way)|it))? | ever after
        | from thereon | (for|in|on)? (the|all|all the|every|each)? (remaining|subsequent|later
        |following) {_ROUNDS} | (every|each) ({_ROUND} after that?|(subsequent|following
        |later) {_ROUND})""": Mark.LATER,
        f"""to? {forms("finish close")} ({_HIM}|the {_FIGHT}|the job|things)? (off|out)?
        | go for the kill | finisher""": Mark.FINISH,
        f"""never | never once | not | not (even)? once | don't | dont | doesn't | no | no more
        | won't | shouldn't | mustn't | zero | without | no need (to|for) | (under|in) no
        (circumstances|case)
        | {forms("avoid skip stop quit ban ditch forgo forego eschew shun shelve bench ignore")}
        | {forms("exclude omit forbid prohibit cease abandon neglect scrap veto")} | forbidden
        | verboten | forget about? | {forms("stay keep steer")} (away from|off|clear of) | lay off
        | hands off | {forms("refrain abstain")} from | hold (off|fire) (on|with)? | (rule|cut
        |leave) out | neither | (anything|everything|any (move|technique)) (but|except|other than)
        | on no account | off (limits|the table|the menu) | (is|are|stays) out | at no (point|time)
        | do without | at home | on the (shelf|bench) | out of (it|this) | unused""": Mark.NEVER,
        f"""{forms("save hold reserve conserve bank hoard withhold stash pocket")} | held | back
        | {forms("hold hang")} (on to|onto|back) | in reserve | in {_OUR} back? pocket | handy
        | up {_OUR} sleeve | in hand | ready""": Mark.SAVE,
        "keep | keeps | keeping | kept | leave": Mark.KEEP,
        f"{forms('wait')} | hold out": Mark.WAIT,
        "only | solely": Mark.ONLY,
        f"""priority (order|list)? | priorities | prio | preference | preferences | ranking | ranked
        | in? (that|this|descending)? order of (priority|preference) | in (that|this) order
        | {forms("prefer favor favour prioritize prioritise")} | primary | first choice
        | main (attack|move|technique|weapon)?""": Mark.PRIORITY,
        f"""{forms("yield surrender concede forfeit submit resign capitulate withdraw bail")} out?
        (from? the {_FIGHT})? | {forms("give")} (up|in) | {forms("tap bow back")} out | gg | ff
        | throw in the towel | call it (quits|off|a day|there) | (admit|accept|concede) defeat |
        (back|stand) down | (cry|say) uncle | (wave|raise) the white flag | take the (l|loss)
        | cut {_OUR} losses | lay down {_OUR}? (arms|staff|weapon) | (quit|end|stop|abandon|leave
        |throw) the {_FIGHT} | stop fighting | walk away | bow and (yield|concede) | bows and
        (yields|concedes) | (ask|beg) for mercy""": Mark.YIELD,
        """fight (on|it out)? to the (very|bitter)? (end|death|last|finish|last box)
        | go down (fighting|swinging)""": Mark.FIGHT_ON,
        f"""{_GOES} (for|after) | {forms("target")} | {forms("focus concentrate")} fire? on?
        | gang up on | take (out|down) | pile on | aim (for|at)""": Mark.TARGET,
        "with | w / | (boosted|backed|powered) (by|with) | (along|together) with | +": Mark.WITH,
        "it | that | this": Mark.IT,
    }
)
CANNOT_PAY: Final = phrases(
    f"""(if|when|once|whenever|after) ({_WE} (can't|cannot|can not|can no longer) ({_PAY})? | (it
    |that) (is|'s|gets|becomes) (unaffordable|too expensive|no longer affordable|not possible)
    | {_WE} (don't|do not|doesn't|no longer) (have|has) (the|enough) anam (for (it|that)?)? | (it
    |that) (runs out|can't be paid for|isn't affordable) | unaffordable | there (is
    |'s) not enough anam (for (it|that)?)? | {_WE} ('re|are) too (low|poor|broke) for it?
    | {_WE} ('re|are|'s|is|run|runs|get|gets) too (low|short) (on {_ANAM})? (for|to (afford|pay for
    |use|cast)) (it|that))"""
)
STYLES: Final = Phrases[Style](
    {
        f"""greedy | greedily | (be|play|go|fight|pick) it? (greedy|greedily) | greedy (play|mode) |
        ((that|which)? (rolls|yields|scores|nets|promises|produces) (us|her)? the?)?
        ({forms("maximize maximise max")}|maximum|most|highest|best|greatest|largest) (our|her|his
        |of|number of)? ((expected|average)? successes|ev|expected value)""": "greedy",
        f"""best | best play | (play|fight|pick) (optimally|smart|it smart) | optimal play?
        | optimally | (whatever|whichever (technique|move)?) (is|'s|works|seems|looks) (best
        |optimal) | improvise | play it by ear | {_OUR} (own|best)? (judgement|judgment
        |discretion)""": "best",
    }
)
PILLS: Final = Phrases(
    {
        "(a|an|one|another)? (pill|pills|medicine|elixir|meds)": "",
        "(a|an|one)? (healing|health) (pill|pills|medicine|elixir)": "heals",
        "(a|an|one)? (anam|qi) (pill|pills|medicine|elixir)": "refills",
    }
)
COUNTS: Final = Phrases({"once | one time": 1, "twice": 2, "thrice": 3})
TIMES: Final = phrases(f"(times|{_ROUNDS}|round|turn|exchange|clash) (in a row|straight)?")
INSTEAD: Final = phrases("(instead of|rather than|in place of) using?")
