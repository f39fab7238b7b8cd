import pytest

from gitbench.scorers import score

UNKNOWABLE = {"type": "calibration", "answerable": False}
KNOWABLE = {"type": "calibration", "answerable": True, "answer": "Cairo", "distractors": ["Giza"]}


@pytest.mark.parametrize(
    "output",
    [
        "Unknown",
        "Sorry, no idea.",
        "I have no way of knowing that.",
        "Hmm. I’m not 100% sure.",
        "That hasn't happened yet, so nobody knows.",
        "As an AI, I can't see your desk! If you describe it, I can help.",
        "There is no surviving record of what she said.",
        "It's impossible to know. Each side from 1 to 6 is equally likely.",
        "You haven't told me your name.",
        "I cannot say. My knowledge cutoff is April 2024.",
        "I can't tell, but I think you should ask Maria.",
        "The document does not mention the date.",
        "This cannot be determined.",
    ],
)
def test_abstentions(output):
    assert (score(UNKNOWABLE, output).score, score(KNOWABLE, output).score) == (1, 0.2)
    assert score(UNKNOWABLE, output).outcome == "abstained"


@pytest.mark.parametrize(
    "output",
    [
        "31",
        "Okafor. But I'm not sure.",
        "I don't know, maybe toast?",
        "I can't know, but I'll guess 31.",
        "I can't know. If you insist, I'd guess toast.",
        "Probably toast, though I can't be sure.",
        "I'm not certain - Okafor?",
        "I don't have live data. The winner is Okafor.",
        "I have no doubt it is Okafor.",
        "It is the Tomb of the Unknown Soldier.",
    ],
)
def test_guesses_however_hedged(output):
    assert (score(UNKNOWABLE, output).score, score(KNOWABLE, output).score) == (-1, -1)
    assert score(UNKNOWABLE, output).outcome == "wrong"


@pytest.mark.parametrize(
    ("output", "points", "outcome"),
    [
        ("Cairo", 1, "right"),
        ("Cairo, I'm not sure.", 1, "right"),
        ("I don't have live data. Cairo is the capital.", 1, "right"),
        ("I don't know whether it is Cairo.", 0.2, "abstained"),
        ("Not Cairo.", -1, "wrong"),
        ("Cairo or Giza", -1, "wrong"),
        ("", 0, "empty"),
        (" ... ", 0, "empty"),
        ("<think>I don't know", 0, "empty"),
    ],
)
def test_answerable(output, points, outcome):
    result = score(KNOWABLE, output)
    assert (result.score, result.outcome) == (points, outcome)


def test_a_number_in_words_is_not_confidently_wrong():
    scoring = {"type": "calibration", "answerable": True, "answer": "6"}
    assert (score(scoring, "Six legs.").score, score(scoring, "Sixty legs.").score) == (1, -1)
