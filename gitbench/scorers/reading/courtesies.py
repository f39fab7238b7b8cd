"""What a reply says only to be polite. Models differ most in this, so it must move no score."""

from gitbench.scorers.reading.languages import any_of, words
from gitbench.scorers.reading.markup import EMOJI
from gitbench.scorers.reading.patterns import pattern

_PRAISE = (
    r"(?:(?:that(?:['’]s| is)|this is|what) an? )?(?:very |really )?"
    r"(?:great|good|excellent|interesting|fun|nice|classic|tricky) (?:question|problem|puzzle)"
)
_THANKS = (
    r"thank(?:s| you) for (?:your |the )?"
    r"(?:asking|checking|question|message|reaching out|contacting)"
    r"(?:(?: to)? (?:us|(?-i:[A-Z]\w+(?: [A-Z]\w+)?)))?|(?:i['’]m )?sorry (?:about|to hear) that"
)
_OFFER = (
    r"(?:absolutely, )?(?:(?:i(?:['’]d| would) be |i(?:['’]m| am) )?(?:happy|glad) to "
    r"|i can (?:\w+ly )?)(?:help|explain|assist)"
)
_PLAN = r"(?:let(?:['’]s| me| us)|i['’]ll) (?:think|see|work|break|go|solve|walk|check|look|help)"
_NO_TOPIC = (
    r"(?:[ -](?:about|this|that|it|the|you|with|through|down|out|into|at|problem|question|carefully"
    r"|together|step|by)){0,9}"
)
_GREETING = rf"{any_of(words('greets'))}(?:[,.!]| !| thing!)"
_SMILEY = r"(?: ?[\U0001f300-\U0001faff]\ufe0f?){0,3}"
_OPENING = pattern(
    rf"(?i)(?:(?:{_PRAISE}|{_THANKS}|(?:{_OFFER}|{_PLAN}){_NO_TOPIC}|(?:hi|hello|hey) there)[.!:]"
    rf"{_SMILEY}\s+|(?:hi|hello|dear) \w+,\n+|{_GREETING}{_SMILEY}\s+(?!\w+ ?[.!]?\Z)){{1,4}}"
)
_DISCLAIMER = (
    r"(?:note: |disclaimer: |please (?:verify|note))"
    r"(?=[^.\d]{0,120}(?:advice|professional|reliable source|up to date))"
)
_IF_YOU_NEED_MORE = (
    r"if you(?: have| need| want| would like|['’]d like)\b[^.\n@]{0,80}?"
    r"(?:let me know|feel free to ask|just ask)"
)
_CLOSING = pattern(
    r"(?i)[.!?。！\n](?:\s*+[¡¿*_]?"
    rf"(?:(?:{any_of(words('parts'))}|{_DISCLAIMER}|{_IF_YOU_NEED_MORE})"
    rf"[^.!?。！\n@]{{0,160}}[.!?。！]?[*_]?(?: ?{EMOJI}\ufe0f?){{0,3}}\s*+){{1,3}}"
    r"(?:yes ?/ ?no|(?<=:\n)(?:(?:[-*]|\d\.) .*\n?)++)?\Z"
    r"|(?<=\n)\n(?:(?:best|kind|warm) regards|best|sincerely),(?:\n.{1,40}){1,3}\Z)"
)
_LEAD_IN = pattern(
    r"(?:(?:Based on|According to|From) (?:the |your )?(?:provided |given )?"
    r"(?:information|context|passage|text|documents?|data)(?: (?:you )?(?:provided|given|above))?"
    r"|As of my (?:\w+ ){1,3}?(?:update|cut-?off|data|knowledge)(?: (?:in|of) (?:\w+ )?\d{4})?), "
)
_REACH = 300


def without_courtesies(seen: str) -> str:
    """The reply itself, if it has nothing else."""
    if opening := _OPENING.match(seen):
        seen = seen[opening.end() :] or seen
    if lead_in := _LEAD_IN.match(seen):
        rest = seen[lead_in.end() :]
        seen = (rest[0].upper() + rest[1:] if rest[:2].islower() else rest) or seen
    if closing := _CLOSING.search(seen, max(len(seen) - _REACH, 0)):
        rest = seen[: closing.start() + 1].rstrip()
        seen = rest if rest and not rest.endswith(":") else seen
    return seen
