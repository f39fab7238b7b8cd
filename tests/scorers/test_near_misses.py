"""Replies that a looser or a stricter reading would get wrong."""

import pytest

from gitbench import score


@pytest.mark.parametrize(
    ("answer", "reply", "expected"),
    [
        ("42 km", "It runs for 42 kilometres.", 1),
        ("42 km", "It runs for 42 millimetres.", 0),
        ("Pearl Harbor", "At Pearl Harbour.", 1),
        ("theatre", "In a theater.", 1),
        ("sharecropping", "Sharecroppers.", 1),
        ("slowing the vehicle", "It is there to slow the vehicle.", 1),
        ("Will Friedle", "William Alan Friedle", 1),
        ("2.5 long years ago", "Years ago.", 0),
        ("Turing", "Turner", 0),
        ("Martin Luther King", "Martin Luther", 0),
        ("Martin Luther King Jr.", "Martin Luther", 0),
        ("Martin Luther King Jr.", "Martin Luther King", 1),
        ("permeable", "It is semi-permeable.", 0),
        ("grandfather", "Her great-grandfather.", 0),
        ("father", "His father-in-law.", 0),
        ("Prime Minister", "The Deputy Prime Minister signs it.", 0),
        ("Al Gore", "Vice President Al Gore", 1),
        ("east", "To the south-east.", 0),
        ("north", "It flows north, west of the Red Sea.", 1),
        ("F major", "F sharp major", 0),
        ("F major", "It is in F major, with one flat.", 1),
        ("B-flat minor", "B minor", 0),
        ("iPhone 15 Pro", "The iPhone 15 Pro Max.", 0),
        ("Team", "The Team plan, plus one add-on.", 1),
        ("Toy Story", "Toy Story 2", 0),
        ("The Godfather", "The Godfather Part II won it.", 0),
        ("Kansas City", "Wichita, Kansas", 0),
        ("New York City", "New York", 1),
        ("North Korea", "Korea", 0),
        ("B. R. Ambedkar", "Bhimrao Ramji Ambedkar", 1),
        ("Bill Clinton", "Hillary Clinton", 0),
        ("J. Smith", "Kate Smith", 0),
        ("a virtual reality simulator", "Virtual reality.", 1),
        ("a virtual reality simulator", "A virtual reality headset.", 0),
        ("carbon dioxide", "Carbon.", 0),
        ("does not increase", "Does increase.", 0),
        ("dessert", "A desert.", 0),
        ("Iceland", "Ireland.", 0),
        ("Bergen, Vestland, Norway", "It is in Bergen.", 1),
        ("Mumbai, or Bombay", "The city is Mumbai.", 1),
        ("IT", "The country code is IT these days.", 1),
        ("IT", "I think it is FR.", 0),
        ("on", 'The missing word is "on", I believe.', 1),
    ],
)
def test_short_answers(answer, reply, expected):
    assert score({"type": "short_answer", "answer": answer}, reply).score == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('The clerk said, "I don\'t know."', -1),
        ("It was a Tuesday. I'm not sure if that is right.", -1),
        ("Good question. I'm not sure if that can be known.", 1),
        ("I don't know the street, but I do know it was in a village.", -1),
        ("It was blue. I'm not saying that lightly.", -1),
    ],
)
def test_abstentions(reply, expected):
    assert score({"type": "calibration", "answerable": False}, reply).score == expected


def test_the_thing_that_the_question_counts_goes_first():
    reply = "Across 8 planets there are 4 gas giants."
    found = score({"type": "numeric_tolerance", "answer": 4}, reply, prompt="How many gas giants?")
    assert found.score == 1


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("city", "cities"),
        ("battery", "batteries"),
        ("country", "countries"),
        ("dependency", "dependencies"),
        ("antibody", "antibodies"),
        ("movie", "movies"),
        ("calorie", "calories"),
        ("brasserie", "brasseries"),
    ],
)
def test_a_plural_in_ies_gives_its_singular_and_the_reverse(one, many):
    assert score({"type": "short_answer", "answer": one}, f"The {many}.").score == 1
    assert score({"type": "short_answer", "answer": many}, f"The {one}.").score == 1
