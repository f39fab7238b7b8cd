import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.format.figures import Effect, Plan
from gitbench.verdict import power_note, verdict_sentence
from gitbench.verdict.decide import decide


def say(low, high, unanswered=0, **plan):
    plan, effect = Plan(**plan), Effect(mean=(low + high) / 2, low=low, high=high)
    return verdict_sentence(decide((low, high), plan.margin), effect, plan, 1200, unanswered)


@pytest.mark.parametrize(
    ("low", "high", "margin", "phrases"),
    [
        (0.02, 0.1, 0.05, ["is better", "1,200 probes", "between 2 and 10 points"]),
        (-0.03, 0.01, 0.07, ["held within the margin of 7 points", "at most 3 points"]),
        (-0.03, -0.01, 0.05, ["certainly worse, but within", "between 1 and 3 points"]),
        (
            -0.08,
            -0.01,
            0.05,
            ["certainly worse, and may or may not", "and 8 points", "more probes"],
        ),
        (-0.2, -0.1, 0.05, ["certainly worse, and by more than", "between 10 and 20 points"]),
        (-0.2, -0.00127, None, ["certainly worse", "between 0.12 and 20 points"]),
        (-0.05001, 0.01, 0.05, ["not known", "up to 5.1 points out of 100 is still possible"]),
        (-0.01, 0.12, None, ["No change was shown", "up to 1 point out", "gain of up to 12"]),
    ],
)
def test_each_situation_has_its_sentence(low, high, margin, phrases):
    sentence = say(low, high, margin=margin)
    assert [phrase for phrase in phrases if phrase not in sentence] == []
    assert ("certainly worse" in sentence) == (high < 0)


def test_unanswered_probes_are_mentioned():
    assert "1 probe went unanswered, and the verdict stands" in say(-0.2, -0.1, 1)
    assert "3 probes went unanswered" in say(-0.2, 0.1, 3)


def test_an_early_held_does_not_deny_an_improvement():
    assert "may even be better" in say(-0.04, 0.3, margin=0.05, sequential=True)
    assert "better" not in say(-0.04, 0.3, margin=0.05)


@pytest.mark.parametrize(
    ("n", "plan", "phrase"),
    [
        (3, {}, "no drop is large enough"),
        (30, {}, "With 30 probes, a drop of about 20.2 points"),
        (30, {"repeats": 3}, "asked once"),
        (30, {"margin": 0.05}, "it takes 76 probes if no answer changes, and about 3"),
        (100, {"margin": 0.05}, "if no answer changes, but it takes about 3"),
        (1000, {"margin": 0.05}, "That is enough"),
        (30, {"margin": 1e-300}, "it takes over 1,000,000 probes"),
    ],
)
def test_the_power_note(n, plan, phrase):
    assert phrase in power_note(n, Plan(**plan))


@given(
    st.integers(1, 50) | st.integers(1, 10**6),
    st.none() | st.floats(0, 1, exclude_min=True, exclude_max=True),
    st.floats(1e-6, 0.5),
    st.booleans(),
)
def test_every_plan_has_a_power_note(n, margin, alpha, sequential):
    note = power_note(n, Plan(margin=margin, alpha=alpha, sequential=sequential))
    assert note.startswith(f"With {n:,} probe") and ("margin" in note) == (margin is not None)
