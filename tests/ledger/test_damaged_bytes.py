"""Changes that need no key."""

import base64
import re
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gitbench.ledger import commits, sshsig
from gitbench.ledger.faults import Fault
from tests.support import Project

END = b"-----END SSH SIGNATURE-----"
GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493


def with_blob(change, columns=70):
    def damage(raw, header):
        blob = change(base64.b64decode(b"".join(header.split(b"\n")[1:-2])))
        text = base64.b64encode(blob)
        lines = [text[at : at + columns] for at in range(0, len(text), columns)]
        armour = b"\n ".join([b"gpgsig -----BEGIN SSH SIGNATURE-----", *lines, END])
        return raw.replace(header, armour + b"\n")

    return damage


def plus_group_order(blob):
    return blob[:-32] + (int.from_bytes(blob[-32:], "little") + GROUP_ORDER).to_bytes(32, "little")


DAMAGE = {
    "a second gpgsig": (lambda raw, sig: raw.replace(sig, sig + sig), "not canonical"),
    "an added gpgsig-sha256": (
        lambda raw, sig: raw.replace(sig, sig + b"gpgsig-sha256 x\n"),
        "not canonical",
    ),
    "an added header": (lambda raw, sig: raw.replace(sig, b"encoding UTF-8\n" + sig), "canonical"),
    "a moved header": (
        lambda raw, sig: raw.replace(sig, b"").replace(b"committer ", sig + b"committer "),
        "not canonical",
    ),
    "rewrapped armour": (with_blob(lambda blob: blob, 64), "not a canonical"),
    "text after the armour": (lambda raw, _: raw.replace(END, END + b"\n more"), "not a canonical"),
    "a blank line after the armour": (lambda raw, _: raw.replace(END, END + b"\n "), "canonical"),
    "text after a NUL byte": (lambda raw, _: raw.replace(END, END + b"\0more"), "not a canonical"),
    "carriage returns": (
        lambda raw, sig: raw.replace(sig, sig.replace(b"\n ", b"\r\n ")),
        "not a canonical",
    ),
    "a reserved field": (
        with_blob(lambda blob: blob.replace(b"git\0\0\0\0", b"git\0\0\0\1x")),
        "not a canonical",
    ),
    "another namespace": (with_blob(lambda blob: blob.replace(b"git", b"gat")), "not a canonical"),
    "signature version 0": (
        with_blob(lambda blob: blob.replace(b"SSHSIG\0\0\0\1", b"SSHSIG\0\0\0\0")),
        "not a canonical",
    ),
    "bytes after the signature": (with_blob(lambda blob: blob + b"x"), "not a canonical"),
    "a malleated scalar": (with_blob(plus_group_order), "does not match"),
    "an edited message": (lambda raw, _: raw.replace(b"regressed", b"held"), "does not match"),
    "an edited date": (lambda raw, _: re.sub(rb"> 1\d", b"> 11", raw), "does not match"),
    "a NUL in the message": (lambda raw, _: raw + b"\0", "not canonical"),
    "no signature": (lambda raw, sig: raw.replace(sig, b""), "unsigned"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_commit_bytes(sim, caught, name):
    damage, words = DAMAGE[name]
    sim.put(damage(sim.raw(), sim.signature()))
    caught(1, words)
    caught(1, words, quick=True)


def test_the_simulator_starts_valid_and_can_sign_again(sim):
    sim.sign(sim.draft())
    found = sim.verify()
    assert (found.ok, found.commits, found.scores_recomputed) == (True, 4, 40)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.data())
def test_no_single_byte_can_change(sim, data):
    raw = bytearray(sim.raw())
    raw[data.draw(st.integers(0, len(raw) - 1))] ^= data.draw(st.integers(1, 255))
    with pytest.raises(Fault):
        commits.parse(bytes(raw))


def results_blob(sim):
    return str(sim.repository[sim.head].tree["results.jsonl"].id)


def test_an_object_rewritten_in_place(sim, caught):
    file = sim.object_file(results_blob(sim))
    forged = zlib.decompress(file.read_bytes()).replace(b'"score":0.0', b'"score":1.0')
    file.unlink()
    file.write_bytes(zlib.compress(forged))
    caught(1, "results.jsonl is corrupt")


@pytest.mark.parametrize("content", [b"", b"not zlib at all"])
def test_an_object_that_is_garbage(sim, caught, content):
    file = sim.object_file(results_blob(sim))
    file.unlink()
    file.write_bytes(content)
    caught(1, "results.jsonl is ")


def test_a_missing_blob(sim, caught):
    sim.object_file(results_blob(sim)).unlink()
    caught(1, "results.jsonl is missing")


def test_a_missing_commit(sim, caught):
    sim.object_file(sim.registration).unlink()
    caught(1, "the commit is missing", sim.registration)


@pytest.mark.parametrize("disguise", ["graft", "replace"])
def test_an_unsigned_commit_cannot_be_hidden(sim, caught, disguise):
    unsigned = sim.put(sim.raw().replace(sim.signature(), b""))
    head = sim.sign(sim.notice("close", of=sim.registration))
    if disguise == "graft":
        (sim.path / ".git/info/grafts").write_text(f"{head} {sim.registration}\n")
    else:
        Project(sim.path).git("replace", unsigned, sim.comparison)
    caught(1, "unsigned", unsigned)


@pytest.mark.parametrize(
    ("option", "cause"), [("--depth=1", "shallow clone"), ("--filter=blob:none", "partial clone")]
)
def test_an_incomplete_clone_is_named(sim, tmp_path, option, cause):
    source = Project(sim.path)
    source.git("config", "uploadpack.allowFilter", "true")
    clone = source.clone(tmp_path / "clone", option, "--no-checkout", "-b", "gitbench/ledger")
    assert cause in clone.says("verify", code=4)


def test_the_weak_keys_are_exactly_the_points_of_small_order():
    prime = 2**255 - 19
    d = -121665 * pow(121666, -1, prime) % prime

    def double(y):
        xx = (y * y - 1) * pow(d * y * y + 1, -1, prime)
        return (y * y + xx) * pow(2 - y * y + xx, -1, prime) % prime

    assert len(sshsig._SMALL_ORDER) == 5
    for y in sshsig._SMALL_ORDER:
        assert double(double(double(y))) == 1
        assert sshsig.is_weak(sshsig.key_line((y | 1 << 255).to_bytes(32, "little")))
