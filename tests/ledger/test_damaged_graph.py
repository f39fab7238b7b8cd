"""The shape of the index, who signed it, and whether it is the one seen before."""

import pytest

import gitbench
from gitbench.ledger import sshsig
from gitbench.ledger.store import LEDGER_REF
from tests.simulator import Simulator

WEAK = sshsig.key_line((1).to_bytes(32, "little"))


def remove_writer(sim):
    return gitbench.remove_signer(sim.writer.key, **sim.acting(sim.owner)).commit


def test_a_commit_dropped_without_the_key(sim, caught):
    sim.put(
        sim.raw().replace(f"parent {sim.registration}".encode(), f"parent {sim.grant}".encode())
    )
    caught(1, "signature does not match")


def test_a_registration_dropped_by_the_owner(sim, caught):
    draft = sim.draft()
    draft.parents = [sim.grant]
    sim.sign(draft)
    caught(5, "not among its ancestors")


def test_a_comparison_put_before_its_registration(sim, caught):
    comparison, registration = sim.draft(), sim.draft(sim.registration)
    comparison.parents = [sim.grant]
    registration.parents = [early := sim.sign(comparison)]
    sim.sign(registration)
    caught(5, "not among its ancestors", early)


def test_a_reference_to_a_side_branch(sim, caught):
    side = sim.sign(sim.notice("close", sim.grant, of=sim.registration))
    sim.merge(sim.comparison, side)
    caught(5, "not among its ancestors", side)


def test_a_failed_attempt_dropped(sim, caught):
    sim.compare("before")
    draft = sim.draft()
    draft.parents = [sim.registration]
    sim.sign(draft)
    caught(6, "calls itself attempt 2, but is 1")


def test_a_merge_with_content(sim, caught):
    draft = sim.notice("close", of=sim.registration)
    draft.parents.append(sim.grant)
    sim.sign(draft)
    caught(2, "empty tree")


@pytest.mark.parametrize("parents", [("comparison", "registration", "grant"), ("grant", "grant")])
def test_a_merge_with_odd_parents(sim, caught, parents):
    sim.merge(*(getattr(sim, name) for name in parents))
    caught(2, "exactly two different parents")


def test_a_commit_with_no_record(sim, caught):
    sim.merge(sim.head)
    caught(2, "names no record")


def test_two_ledgers_joined(sim, caught):
    genesis = sim.draft(sim.genesis)
    genesis.record["nonce"] = "0" * 64
    sim.merge(sim.comparison, other := sim.sign(genesis))
    caught(1, "a second root", other)


def test_a_root_that_is_no_genesis(sim, caught):
    draft = sim.draft(sim.registration)
    draft.parents = []
    sim.sign(draft)
    caught(1, "not a genesis")


def test_a_second_genesis_on_top(sim, caught):
    sim.sign(sim.notice("genesis", owners=[sim.writer.key], nonce="0" * 64), sim.writer)
    caught(3, "not the root")


def test_a_genesis_signed_by_someone_else(sim, caught):
    sim.sign(sim.draft(sim.genesis), sim.stranger)
    caught(3, "not signed by an owner")


def test_a_genesis_that_only_lists_the_vouched_key(sim, caught):
    genesis = sim.draft(sim.genesis)
    genesis.record["owners"].append(sim.stranger.key)
    sim.sign(genesis, sim.stranger)
    caught(3, "not by the signer you named", signer=sshsig.fingerprint(sim.owner.key))


def test_a_weak_owner(sim, caught):
    genesis = sim.draft(sim.genesis)
    genesis.record["owners"].append(WEAK)
    sim.sign(genesis)
    caught(3, "small order")


def test_a_weak_writer(sim, caught):
    sim.sign(sim.notice("grant", key=WEAK))
    caught(3, "small order")


@pytest.mark.parametrize("quick", [False, True])
def test_a_foreign_commit(sim, caught, quick):
    sim.sign(sim.draft(), sim.stranger)
    caught(4, "has not been admitted", quick=quick)


def test_a_foreign_merge(sim, caught):
    sim.merge(sim.comparison, sim.grant, by=sim.stranger)
    caught(4, "has not been admitted")


@pytest.mark.parametrize("quick", [False, True])
def test_self_admission(sim, caught, quick):
    grant = sim.sign(sim.notice("grant", key=sim.stranger.key), sim.stranger)
    sim.sign(sim.notice("close", of=sim.registration), sim.stranger)
    caught(3, "signed by an owner", grant, quick=quick)
    caught(4, "has not been admitted", quick=quick)


def test_a_writer_admits_another(sim, caught):
    sim.sign(sim.notice("grant", key=sim.stranger.key), sim.writer)
    caught(3, "signed by an owner")


def test_a_removal_hidden_from_a_quick_check(sim, caught):
    sim.sign(sim.notice("removal", key=sim.writer.key), trailer=False)
    caught(2, "Authority trailer")


def test_use_before_the_grant(sim, caught):
    draft = sim.draft(sim.registration)
    draft.parents = [sim.genesis]
    sim.merge(sim.grant, early := sim.sign(draft, sim.writer))
    caught(4, "has not been admitted", early)


@pytest.mark.parametrize("quick", [False, True])
def test_use_after_removal(sim, caught, quick):
    remove_writer(sim)
    sim.sign(sim.notice("close", of=sim.registration), sim.writer)
    caught(4, "was removed", quick=quick)


def test_readmission(sim, caught):
    remove_writer(sim)
    sim.sign(sim.notice("grant", key=sim.writer.key))
    caught(4, "a removal is final")


def fork_from_before_removal(sim):
    removal = remove_writer(sim)
    sim.head = sim.comparison
    return removal, sim.register("late", sim.writer).commit


def test_a_removed_key_merges_its_own_fork(sim, caught):
    sim.merge(*fork_from_before_removal(sim), by=sim.writer)
    caught(4, "was removed")


def test_a_fork_from_before_removal_is_late_and_no_baseline(sim):
    removal, late = fork_from_before_removal(sim)
    sim.merge(removal, late)
    assert sim.verify().late == [late] == sim.verify(quick=True).late
    with pytest.raises(gitbench.GitbenchError, match="late record"):
        sim.compare("late")


def test_a_comparison_against_a_late_record(sim, caught):
    removal, late = fork_from_before_removal(sim)
    draft = sim.draft(sim.compare("late").commit)
    draft.parents = [sim.merge(removal, late)]
    sim.sign(draft)
    caught(4, "no baseline")


def test_a_late_comparison_still_counts_as_an_attempt(sim):
    removal = remove_writer(sim)
    sim.head = sim.comparison
    sim.merge(removal, sim.sign(sim.draft(sim.compare("before").commit), sim.writer))
    assert sim.compare("before").attempt == 3


def test_a_label_used_twice(sim, caught):
    draft = sim.draft(sim.registration)
    draft.parents = [sim.head]
    sim.sign(draft)
    caught(5, "already used")


def test_a_rollback(sim, caught):
    assert sim.verify().ok
    sim.head = sim.registration
    caught(7, "rolled back or rewritten")
    caught(7, "rolled back or rewritten")
    assert sim.verify(forget=True).ok
    assert sim.verify().ok


def test_a_rewrite(sim, caught):
    assert sim.verify().ok
    sim.sign(sim.draft())
    caught(7, "rolled back or rewritten")


def test_a_replacement(sim, caught, tmp_path):
    assert sim.verify().ok
    other = Simulator(tmp_path / "other")
    sim.store.git("fetch", str(other.path), f"+{LEDGER_REF}:{LEDGER_REF}")
    caught(7, "replaced by another")


def test_a_deletion(sim, caught):
    assert sim.verify().ok
    sim.store.delete_ref(LEDGER_REF)
    caught(7, "is gone", sim.comparison)


def test_a_head_given_by_someone_else(sim, caught):
    sim.head = sim.registration
    caught(7, "does not contain the given head", head=sim.comparison)
    assert sim.verify(head=sim.grant[:8]).head_given


def test_every_problem_is_listed(sim):
    first = sim.sign(sim.notice("close", of=sim.registration), sim.stranger)
    second = sim.sign(sim.notice("close", of="0" * 40))
    assert [(p.commit, p.rule) for p in sim.verify().problems] == [(first, 4), (second, 5)]
