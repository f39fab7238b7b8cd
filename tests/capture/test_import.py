"""Captures and chat logs as probes and as recorded replies."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import Reply
from gitbench.errors import UsageError
from gitbench.importers.traffic import import_traffic, is_traffic, recorded_traffic
from gitbench.scorers import Helpers, score_replies

TOOL = {"type": "function", "function": {"name": "find", "parameters": {"type": "object"}}}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def calling(arguments, name="find", identifier="c"):
    function = {"name": name, "arguments": arguments}
    call = {"id": identifier, "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def conversation(n):
    return [
        {"role": "system", "content": "Be kind."},
        user(f"Where is order {n}?"),
        calling(f'{{"order": {n}}}'),
        {"role": "tool", "tool_call_id": "c", "content": "Lost"},
        assistant(f"Order {n} is lost."),
        user("Oh no."),
        assistant("I am sorry."),
    ]


def captured(history, said, *, tools=(TOOL,), model="m", settings=None, **flags):
    functions = [call["function"] for call in said.get("tool_calls", ())]
    calls = [f | {"arguments": json.loads(f["arguments"])} for f in functions]
    return {
        "gitbench_capture": 1,
        "time": "2027-01-01T00:00:00.000+00:00",
        "api": "chat",
        "model": model,
        "settings": settings or {},
        "other_fields": [],
        "messages": history,
        "tools": list(tools),
        "reply": {"text": said["content"] or "", "tool_calls": calls, **flags},
        "error": None,
    }


def calls_of(messages):
    turns = [n for n, message in enumerate(messages) if message["role"] == "assistant"]
    return [captured(messages[:n], messages[n]) for n in turns]


def logged(messages, **more):
    return {"messages": messages, "tools": [TOOL], **more}


def write(path, lines):
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    return path


@pytest.fixture
def file(tmp_path):
    return lambda lines: write(tmp_path / "traffic.jsonl", lines)


def group_sizes(probes):
    groups = [probe.group for probe in probes]
    return sorted(map(groups.count, set(groups)))


def test_each_turn_is_one_probe_with_its_history(file):
    whole = conversation(1)
    probes = import_traffic(file(calls_of(whole))).probes
    first, second, third = sorted(probes, key=lambda probe: len(probe.messages or ()))
    assert (first.prompt, first.messages) == ("Where is order 1?", None)
    assert (first.scoring.type, first.scoring.calls[0].arguments) == ("tool_calls", {"order": 1})
    assert (second.prompt, second.messages) == ("", whole[1:4])
    assert (second.scoring.type, second.scoring.reference) == ("preference", "Order 1 is lost.")
    assert (third.prompt, third.messages) == ("Oh no.", whole[1:5])
    for probe in probes:
        assert (probe.system, probe.tools, probe.group) == ("Be kind.", [TOOL], first.id)
        assert probe.model_extra == {"private": True}


def test_a_log_gives_the_probes_that_a_capture_does(file):
    chats = [conversation(n) for n in range(3)]
    digest = import_traffic(file([c for chat in chats for c in calls_of(chat)])).probes.digest
    assert import_traffic(file(map(logged, chats))).probes.digest == digest
    growing = [logged(chat[:end]) for end in (3, 5, 7) for chat in chats]
    assert import_traffic(file(growing)).probes.digest == digest


@given(st.randoms(use_true_random=False))
def test_interleaved_conversations_that_open_alike_stay_apart(tmp_path_factory, draw):
    opening = [user("Hi"), assistant("Hello! How can I help you with your order on this fine day?")]
    waiting = [calls_of([*opening, *conversation(n)[1:]]) for n in range(4)]
    lines = []
    while waiting := list(filter(None, waiting)):
        lines.append(draw.choice(waiting).pop(0))
    probes = import_traffic(write(tmp_path_factory.mktemp("t") / "t.jsonl", lines)).probes
    assert group_sizes(probes) in ([3, 3, 3, 4], [1, 3, 3, 3, 3])


def test_examples_that_the_application_wrote_are_no_turns_and_join_nothing(file):
    examples = [user("Great!"), assistant("positive")]
    lines = [captured([*examples, user(f"Review {n}")], assistant("positive")) for n in range(5)]
    assert group_sizes(import_traffic(file(lines)).probes) == [1] * 5


def test_a_conversation_is_followed_through_trimming_a_clock_and_a_second_try(file):
    said = [
        assistant(f"This is reply number {n}, which is long enough to be its own.") for n in "012"
    ]
    lines = [
        captured([{"role": "system", "content": "9:00"}, user("a")], said[0]),
        captured([{"role": "system", "content": "9:01"}, user("a"), said[0], user("b")], said[1]),
        captured([user("b"), said[1], user("c")], said[2]),
        captured([user("b"), said[1], user("c, reworded")], said[2]),
    ]
    assert group_sizes(import_traffic(file(lines)).probes) == [4]


def test_a_log_may_name_its_conversations(file):
    lines = [logged(conversation(n), session_id=n // 2, ticket=7) for n in range(4)]
    imported = import_traffic(file(lines))
    assert group_sizes(imported.probes) == [6, 6]
    assert "Fields that are not replayed: ticket" in imported.notes
    assert group_sizes(import_traffic(file(lines), group="ticket").probes) == [12]


def test_a_sample_is_seeded_and_holds_whole_conversations(file):
    lines = [call for n in range(30) for call in calls_of(conversation(n))]
    path = file(lines)
    one, again, other = (import_traffic(path, sample=5, seed=s).probes for s in (1, 1, 2))
    assert group_sizes(one) == [3] * 5
    assert one.digest == again.digest != other.digest
    assert one.by_id.keys() < recorded_traffic(path).replies.keys()
    assert len(import_traffic(path, sample=99).probes) == 90


def test_recorded_replies_tie_with_themselves_and_need_no_judge(file):
    def judge(prompt):
        raise AssertionError("The judge was asked.")

    path = file(calls_of(conversation(1.0)))
    probes, replies = (
        import_traffic(path, scorer="preference").probes,
        recorded_traffic(path).replies,
    )
    assert replies.keys() == probes.by_id.keys() == import_traffic(path).probes.by_id.keys()
    assert all(reply.recorded for reply in replies.values())
    assert [score_replies(p, [replies[p.id]], Helpers(judge)).score for p in probes] == [0.5] * 3


def test_of_replies_to_one_input_the_first_is_kept(file):
    lines = [captured([user("Hi")], assistant(text)) for text in ("Rare", "Usual", "Usual")]
    assert list(recorded_traffic(file(lines)).replies.values()) == [
        Reply("Rare", tool_calls=[], recorded=True)
    ]
    assert "Dropped: 2 turns with the input of an earlier one" in import_traffic(file(lines)).notes
    lines.append(captured([user("Hi")], assistant("Other"), model="new"))
    notes = " ".join(import_traffic(file(lines)).notes)
    assert "Replies differ for 1 input" in notes and "3 with m; 1 with new" in notes


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (captured([user("x")], assistant("Ha"), truncated=True), "cut the reply off"),
        (captured([user("x")], assistant("No"), refused=True), "refused"),
        (captured([user("x")], assistant(" ")), "is empty"),
        (captured([user("x")], calling('"{"')), "no JSON object"),
        (captured([user("x")], calling("{}", "other")), "not in `tools`"),
        (captured([user("x"), calling("{}"), user("y")], assistant("Ha")), "do not pair"),
        (captured([user("x")], assistant("Ha"), tools=[TOOL, TOOL]), "no name of its own"),
        (captured([user("x")], assistant("")) | {"reply": None, "error": "HTTP 500"}, "HTTP 500"),
        (captured([7], assistant("Ha")), "no object"),
        ({"gitbench_capture": 1}, "broken"),
    ],
)
def test_what_cannot_be_replayed_is_named(file, line, reason):
    with pytest.raises(
        UsageError, match=rf"(?s)no turn can be .*Left out 2 turns: .*{reason}.*:1 and 1"
    ):
        import_traffic(file([line, line]))


def test_a_log_keeps_the_turns_before_an_image(file):
    image = user([{"type": "image_url", "image_url": {"url": "x"}}])
    imported = import_traffic(file([logged([*conversation(1), image, *conversation(2)[2:]])]))
    assert len(imported.probes) == 3
    assert any(
        note.startswith("Left out 3 turns: the conversation holds `image")
        for note in imported.notes
    )


def test_the_older_form_of_a_call_is_read(file):
    messages = [
        user("Where?"),
        assistant(None) | {"function_call": {"name": "find", "arguments": "{}"}, "refusal": None},
        {"role": "function", "name": "find", "content": "Here"},
        assistant("It is here."),
    ]
    probes = import_traffic(file([{"messages": messages, "functions": [TOOL["function"]]}])).probes
    [last] = [probe for probe in probes if probe.messages]
    result = {"role": "tool", "tool_call_id": "call_1", "content": "Here"}
    assert last.messages == [user("Where?"), calling("{}", identifier="call_1"), result]
    assert (len(probes), last.tools) == (2, [TOOL])


def test_the_applications_settings_are_given_as_options(file):
    settings = {"temperature": 0.2, "max_completion_tokens": 9, "stop": ["\n"]}
    lines = [captured([user(str(n))], assistant("Ha"), settings=settings) for n in range(2)]
    options = """--max-tokens 9 --param 'stop=["\\n"]' --temperature 0.2"""
    assert import_traffic(file(lines)).notes[-1].endswith(f"give register: {options}")
    lines.append(captured([user("Title?")], assistant("Ha"), model="small"))
    *_, models, differing = import_traffic(file(lines)).notes
    assert "2 with m; 1 with small" in models and f"2 with {options}; 1 with none" in differing


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (calls_of(conversation(1)), True),
        ([logged(conversation(1))], True),
        ([{"messages": [user("Why?"), assistant("Because the sky scatters blue light.")]}], True),
        ([{"messages": [user("a"), assistant(n), user("b"), assistant("Ok")]} for n in "12"], True),
        ([{"messages": [user("Capital of Peru?"), assistant("Lima")]}], False),
        ([logged(conversation(1), expected="Sorry")], False),
        ([logged(conversation(1), id="a", scoring={"type": "length"})], False),
        ([{"id": "a", "output": "Lima"}], False),
        ([], False),
    ],
)
def test_traffic_is_told_from_other_files(file, lines, expected):
    assert is_traffic(file(lines)) is expected
    assert not is_traffic(file(lines).parent)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scorer": "exact_match"}, "no answer key"),
        ({"sample": 0}, "1 or more"),
        ({"seed": 1}, "Give --sample"),
        ({"group": "ticket"}, "--group-column"),
    ],
)
def test_options_that_cannot_apply_are_refused(file, options, message):
    for lines in (calls_of(conversation(1)), [logged(conversation(1))]):
        with pytest.raises(UsageError, match=message):
            import_traffic(file(lines), **options)


def test_a_newer_capture_asks_for_an_upgrade(file):
    with pytest.raises(UsageError, match="Upgrade"):
        import_traffic(file([{"gitbench_capture": 2}]))
