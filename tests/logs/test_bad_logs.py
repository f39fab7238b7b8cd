import json
import struct
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gitbench
from gitbench.api.diff import diff_view
from gitbench.errors import GitbenchError, UsageError
from gitbench.importers.logs import archive, document
from gitbench.limits import MIB
from gitbench.notes import Notes
from gitbench.reports import diff as report
from tests.logs.real_logs import INSPECT, PROMPTFOO, inspect_run, lm_eval_file, write_archive

SAMPLE = "samples/1_epoch_1.json"


def refusal(path):
    with pytest.raises(UsageError) as raised:
        gitbench.diff(path, path)
    assert path.name in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    ("name", "data", "fault"),
    [
        ("a.eval", b"", "damaged zip"),
        ("a.eval", (INSPECT / "old.eval").read_bytes()[:20_000], "damaged zip"),
        ("a.json", (INSPECT / "old.json").read_bytes()[:5_000], "broken JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"\xff\xfe{}", "broken JSON"),
        ("a.json", b"", "no log of Inspect"),
        ("a.json", b'{"version": 2, "eval": {}}', "eval.model: Field required"),
        ("a.jsonl", b'{"id": "a", "output": "b"}', "register --from"),
        ("a.jsonl", b'{"testCase": {}, "promptIdx": 0}', "-o FILE.json"),
        ("a.csv", b"id,output", "no log of Inspect"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_log(tmp_path, name, data, fault):
    (tmp_path / name).write_bytes(data)
    assert fault in refusal(tmp_path / name)


def test_no_file(tmp_path):
    assert "No such file" in refusal(tmp_path / "a.eval")
    assert "folder" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda run: run.pop("header.json"), "no header.json"),
        (lambda run: run.pop(SAMPLE), "holds no samples"),
        (lambda run: run[SAMPLE].pop("scores"), "holds no scores"),
        (lambda run: run[SAMPLE].update(epoch=2), "more samples of 1 than"),
        (lambda run: run.update({"samples/b.json": run[SAMPLE]}), "more samples of 1 than"),
        (lambda run: run["header.json"]["eval"]["config"].update(epochs=10**9), "over the limit"),
        (lambda run: run.update({SAMPLE: b"{"}), "broken JSON"),
    ],
)
def test_a_damaged_run(tmp_path, change, fault):
    run = inspect_run(["C"])
    change(run)
    assert fault in refusal(write_archive(tmp_path / "a.eval", run))


def test_bombs(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MEMBER_BYTES", MIB)
    run, path = inspect_run(["C"]), tmp_path / "a.eval"
    assert "limit of 1 MiB" in refusal(write_archive(path, run | {SAMPLE: b" " * (MIB + 1)}))
    many = {f"samples/{n}.json": b" " * MIB for n in range(20)}
    assert "times its size" in refusal(write_archive(path, run | many))
    assert "neither deflate nor zstd" in refusal(write_archive(path, run, method=12))
    monkeypatch.setattr(document, "TEXT_BYTES", 1000)
    assert "over the limit" in refusal(INSPECT / "old.json")


def test_a_member_that_understates_its_size(tmp_path):
    path, size = tmp_path / "a.eval", 1000 * MIB
    with (
        archive.zipfile.ZipFile(path, "w", archive.zipfile.ZIP_ZSTANDARD) as file,
        file.open("header.json", "w") as member,
    ):
        for _ in range(size // MIB):
            member.write(bytes(MIB))
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", size), struct.pack("<I", 100)))
    tracemalloc.start()
    try:
        assert "damaged zip" in refusal(path)
        assert tracemalloc.get_traced_memory()[1] < size / 3
    finally:
        tracemalloc.stop()


def test_half_a_surrogate_pair_is_no_reason_to_refuse(tmp_path):
    run = inspect_run(["C"])
    run[SAMPLE]["input"] = run[SAMPLE]["output"]["completion"] = "cut \ud83d"
    log = write_archive(tmp_path / "a.eval", run)
    assert gitbench.diff(log, log).n_run == 1


ODD = st.sampled_from(
    [None, True, -1, 10**400, float("nan"), "", " ", "\x1b\ud800", [], [[]], [None], {}, {"a": {}}]
)
JSON_LOGS = [INSPECT / "old.json", PROMPTFOO / "tools.json", lm_eval_file("choices-old", "samples")]


def places(value):
    """Each container and key that a reader may look at."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list) and key not in ("events", "events_data"):
            yield from places(value[key])


@pytest.mark.parametrize("real", JSON_LOGS, ids=lambda path: path.parent.name)
@given(data=st.data())
def test_any_odd_value_gives_a_verdict_or_a_refusal(tmp_path_factory, real, data):
    text, lines = real.read_text(encoding="utf-8"), real.suffix == ".jsonl"
    values = [json.loads(each) for each in (text.splitlines() if lines else [text])]
    for holder, key in data.draw(st.lists(st.sampled_from(list(places(values))), max_size=4)):
        holder[key] = data.draw(ODD)
    path = tmp_path_factory.getbasetemp() / f"odd{real.suffix}"
    path.write_text("\n".join(map(json.dumps, values)))
    with suppress(GitbenchError):
        view = diff_view(real, path, "acc" if lines else None, [], {}, Notes())
        assert view.result.exit_code in (3, 4)
        assert report.markdown(view).encode() and view.result.model_dump_json()
