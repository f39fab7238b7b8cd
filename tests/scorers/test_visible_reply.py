import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.scorers import visible
from gitbench.scorers.reading.markup import plain


@pytest.mark.parametrize(
    ("raw", "seen"),
    [
        ("nearly 3\x1b[1D\x1b[K\n365 days", "nearly 365 days"),
        ("a full line \x1b[K\ngoes on", "a full line goes on"),
        ("\x1b[31mred\x1b[m\x1b[K\nnext", "red\nnext"),
        ("\x1b[?25l⠋ \x1b[1G\x1b[2KRome\x1b[?25h", "Rome"),
        ("wait\rdone", "done"),
        ("cut\x08\x08at", "cat"),
        ("\x1b]0;title\x07text", "text"),
        ("one\r\ntwo", "one\ntwo"),
        ("<think>3?</think>\n4", "4"),
        ("<THINKING>a</THINKING>b\n<think>c</think>d", "b\nd"),
        ("◁think▷3◁/think▷4", "4"),
        ("<|begin_of_thought|>3<|end_of_thought|><|begin_of_solution|>4<|end_of_solution|>", "4"),
        ("<think>Write `</think>` last.</think>4", "4"),
        ("<think>3</think>It ends with </think>.", "It ends with </think>."),
        ('It said "3. </think>\n\n4', "4"),
        ("opened by the template</think>4", "4"),
        ("<think>never finished", ""),
        ("[THINK]3[/THINK]4", "4"),
        ("Thinking...\n3?\n...done thinking.\n\n4", "4"),
        ("<|channel|>analysis<|message|>3<|end|><|channel|>final<|message|>4<|return|>", "4"),
        ("Write `<think>` first.", "Write `<think>` first."),
        ("4<|im_end|>", "4"),
    ],
)
def test_visible_is_what_a_person_sees(raw, seen):
    assert visible(raw) == seen


@pytest.mark.parametrize(
    ("seen", "text"),
    [
        ("**a** *b* _c_ `d` [e](https://example.org)", "a b c d e"),
        ("2*3*4 and 2**3 and snake_case_name", "2*3*4 and 2**3 and snake_case_name"),
        (r"\(\boxed{\text{Rome}}\)", "Rome"),
        (r"$\dfrac{3}{4} \times 10^{2}$", "3/4 × 10^2"),
        ("$5 or $6", "$5 or $6"),
        ("ﬁne “ＯＫ”\u200b", 'fine "OK"'),
        ("10² and 1½", "10^2 and 1 1/2"),
    ],
)
def test_markup_is_neutralised(seen, text):
    assert plain(seen) == text


@given(st.lists(st.text("abc123", min_size=1, max_size=8), min_size=2, max_size=20), st.data())
def test_word_wrapping_by_erasure_is_undone(words, data):
    raw = words[0]
    for word in words[1:]:
        typed = data.draw(st.integers(0, len(word)))
        raw += " " + (f"{word[:typed]}\x1b[{typed}D\x1b[K\n" if typed else "") + word
    assert visible(raw) == " ".join(words)


@pytest.mark.parametrize(
    "content",
    [
        "Wrap it in <think> and </think> tags.",
        "It ends with </think> and then answers.",
        "Use <think> to start.",
        '{"tag": "</think>", "more": "a</think>b"}',
        '{"text": "<think>a</think>"}',
        "```xml\n<think>a</think>\n```",
        "<step><reasoning>why</reasoning></step>",
        "<s>old</s>",
        "The token <|im_end|> ends a turn.",
    ],
)
def test_marks_inside_content_are_content(content):
    assert visible(content) == content
