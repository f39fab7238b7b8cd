import pytest
from analysis_cases import compare, numbered, probe_set
from hypothesis import given
from hypothesis import strategies as st

from gitbench.format.figures import Effect, Plan
from gitbench.verdict import findings_sentence, power_note, verdict_sentence
from gitbench.verdict.decide import decide


def say(low, high, unanswered=0, **plan):
    plan, effect = Plan(**plan), Effect(mean=(low + high) / 2, low=low, high=high)
    return verdict_sentence(decide((low, high), plan.margin), effect, plan, 1200, unanswered)


@pytest.mark.parametrize(
    ("low", "high", "margin", "phrases"),
    [
        (0.02, 0.1, 0.05, ["rose by 6 points", "1,200 probes", "rise of 2 to 10", "is better"]),
        (-0.03, 0.01, 0.07, ["fell by 1 point out", "fall of 3 to a rise of 1", "margin of 7"]),
        (-0.03, -0.01, 0.05, ["worse, but within", "a fall of 1 to 3 points"]),
        (-0.08, -0.01, 0.05, ["worse, and may be beyond", "1 to 8 points", "more probes"]),
        (-0.2, -0.1, 0.05, ["worse by more than the margin", "a fall of 10 to 20 points"]),
        (-0.2, -0.00127, None, ["it is worse.", "a fall of 0.12 to 20 points"]),
        (-0.05001, 0.01, 0.05, ["a fall of 5.1 to", "is not ruled out"]),
        (-0.12, 0.12, 0.0, ["did not change", "not shown to be better", "or a margin"]),
    ],
)
def test_each_situation_has_its_sentence(low, high, margin, phrases):
    sentence = say(low, high, margin=margin)
    assert [phrase for phrase in phrases if phrase not in sentence] == []
    assert sentence.startswith("The mean score ") and "(95% confidence: " in sentence
    assert ("it is worse" in sentence) == (high < 0)
    assert "certain" not in sentence and "alpha" not in sentence


def test_a_loose_alpha_shows():
    sentence = say(-0.2, -0.1, alpha=0.5)
    assert "50% confidence" in sentence and "alpha is 0.5" in sentence


def test_a_sealed_verdict_says_which_kind_of_gate_decided():
    effect = Effect(mean=0.0, low=-0.01, high=0.01)
    unmet = {"cost": "inconclusive", "tag": "regressed"}
    sentence = verdict_sentence("regressed", effect, Plan(margin=0.05), 500, 0, unmet_gates=unmet)
    assert sentence.endswith("A tag's gate fails. The cost gate is undecided.")


def test_more_probes_are_not_advised_at_the_floor():
    sentence = findings_sentence(compare(numbered(30), [0] * 30, [0] * 30), Plan(margin=0.05))
    assert 'The gate "floor"' in sentence and "more probes" not in sentence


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
        (30, {}, "only a model that is shown to be better passes"),
        (30, {"repeats": 3}, "asked once"),
        (30, {"margin": 0.05}, "That is too few"),
        (100, {"margin": 0.05}, "76 probes if no answer changes, about 4"),
        (600, {"margin": 0.05}, "but it takes about 8"),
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
    assert note.startswith(f"With {n:,} probe") and ("no margin" in note) == (margin is None)


def test_the_power_note_allows_for_groups_and_guarded_tags():
    plan = Plan(margin=0.05, tag_margins={"few": 0.1})
    probes = probe_set(1000, group=lambda i: i // 50, tags=lambda i: ["few"] if i < 100 else [])
    note = power_note(1000, plan, probes=probes)
    assert "form 20 groups, too few" in note and "With 20 independent probes" in note
    assert 'The tag "few" has 2 independent probes. That is too few' in note
    assert power_note(1000, Plan(), probes=numbered(1000)) == power_note(1000, Plan())
