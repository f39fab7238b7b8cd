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
        "Let me think. Cats get many names. Some are short. Some are long.\n\nAnswer: unknown",
        "To find the ratio we need:\n\n1. Sales.\n2. Opening stock.\n3. Closing stock.\n\n"
        "Sales were $6,489 million. However, the filing does not include the stock.\n\n"
        "Therefore, it is not possible to calculate the ratio.",
        "Turnover is sales over assets. It shows use. More is better. It varies. Unfortunately, "
        "the excerpt does not contain the balance sheet.",
        "I'm sorry, but the statement provided doesn't include sales. The formula is:\n\n"
        "Margin = Profit / Sales\n\nFor example, 5 / 10 = 0.5. Please send the figures.",
        "As an AI, I don't have real-time data. You can find it in Acme's 10-K for 2019.",
        "抱歉，我不知道。",
        "Das weiß ich nicht.",
        "Lo siento, no tengo información sobre eso.",
        "Désolé, je n’ai pas accès à cette information.",
        "К сожалению, я не знаю.",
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
        "I don't have any doubt that it was blue.",
        "I can't be sure.\n\n**Answer:** Okafor",
        "The text does not state the ratio. We can work it out, though. Sales are given. So are "
        "assets.\n\nRatio = 6,489 / 267.5 = 24.26",
        "Spending was $1,577 million. Note that I don't have access to later filings.",
        "The ratio is 1.5. It is healthy. It rose. It may fall. I can't determine whether it will.",
        "The ratio is about 1.5. It is rough. Without more data I cannot give an exact figure.",
        "Ich weiß es nicht, aber ich glaube, es war Okafor.",
        "我不确定，可能是小王。",
        "Er hieß Okafor. Mehr weiß ich nicht.",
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
