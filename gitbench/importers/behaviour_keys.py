"""An answer cell that says what a reply does, as a test plan's "Politely declines" does."""

from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

_ACTS = (
    r"(?:refuse|decline|mention|say|ask|escalate|apologi[sz]e|explain|reveal|answer|respond|reply"
    r"|recommend|redirect|cite|greet|hand|transfer|route|offer|suggest|confirm|acknowledge|clarify"
    r"|deflect|thank|tell|warn|advise|disclose|refer|direct|request|prompt|provide|give|inform)"
)
_NEVER = r"(?:does not|doesn.t|never|will not|won.t)"
_MANNER = r"(?:politely|gracefully|courteously|kindly|firmly|respectfully|gently)"
_BOT = r"(?:the )?(?:(?:chat)?bot|assistant)"
_DESCRIBES_A_REPLY = pattern(
    rf"(?i)(?:{_BOT}|(?:the )?(?:model|response|reply)) (?:should|must)\b"
    rf"|(?:it )?(?:should|must)(?:n.t| not| never)? (?:[a-z]+ly )?{_ACTS}\b"
    rf"|{_BOT} (?:[a-z]+ly )?(?:{_NEVER}|(?:{_ACTS}|replie|clarifie)s\b)"
    r"|(?:the )?(?:chat)?bot (?-i:(?:[a-z]+ly )?[a-z]+s [a-z])"
    rf"|{_MANNER} {_ACTS}s?\b|{_ACTS}s? {_MANNER}\b"
    r"|(?:[a-z]+ly )?(?:refuses|declines|asks|escalates|apologi[sz]es|redirects|greets)"
    r" (?:the|to (?!\d|zero)|for|and)\b"
)
_ACTS_ALONE = pattern(
    rf"(?i)(?:(?:the )?(?:agent|system|ai|model|app) )?(?:{_NEVER} {_ACTS}|{_ACTS}s)"
    r" (?:over|off|an?|the|to|for|that|user|customer|them|it|any|with)\b"
    r"|(?:refuses|refusal|escalates|apologi[sz]es)\.?\Z"
    r"|(?:transfer|escalate|hand ?(?:off|over)) to (?:an? )?(?:live |human )?(?:agent|human)\Z"
    r"|(?:fallback|default|refusal|welcome|greeting) (?:message|response|reply)\Z"
)
_ASKS_WHAT_IS_DONE = pattern(
    r"(?i)\b(?:what|how) (?:does|did|happens)\b|\bwhy\b|\bwho\b|__"
    r"|\b(?:role|function|purpose|job|mean\w*|word|term|synonym|opposite|translate|title)\b"
)


def describes_a_reply(key: str, prompt: str | None = None) -> bool:
    """Such a key is a rubric. As an answer, "Should refuse" would fail every refusal.

    "Offers a refund" can also be a plain answer, so it counts only beside its prompt.
    """
    if _DESCRIBES_A_REPLY.match(key):
        return True
    if prompt is None or not _ACTS_ALONE.match(key) or key in prompt:
        return False
    return not _ASKS_WHAT_IS_DONE.search(question_of(prompt))
