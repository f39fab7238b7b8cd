"""Handing a ledger over, and what a removed owner can do on a fork."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gitbench
from gitbench.ledger import authority
from gitbench.ledger.index import Index
from tests.support import LEDGER, RIGHT, Project, new_key, seeded_key


@pytest.fixture
def team(sim):
    """Ada started the ledger, and removed Bob just after `fork`. Cy is an owner too."""
    sim.ada, sim.bob, sim.cy = sim.owner, sim.key("bob"), sim.key("cy")
    change(sim, "appointment", sim.bob)
    sim.fork = change(sim, "appointment", sim.cy)
    sim.removal = change(sim, "removal", sim.bob)
    sim.head = sim.fork
    return sim


def change(sim, kind, whose, by=None):
    return sim.sign(sim.notice(kind, key=whose.key), by)


def roles(sim):
    return {signer.key: signer.role for signer in gitbench.list_signers(repo=sim.ledger())}


def test_a_ledger_is_handed_over(project, tmp_path):
    heir, writer = new_key(tmp_path / "heir"), new_key(tmp_path / "writer")
    founder = project.json("init")["fingerprint"]
    assert "last owner" in project.says("owners", "remove", founder, code=2)
    project.run("owners", "add", f"{heir}.pub", "--name", "heir")
    assert "push" in project.says("owners", "remove", founder)
    assert [owner["name"] for owner in project.json("owners", "list")["owners"]] == ["heir"]
    assert "was removed" in project.says("register", "--label", "a", "--cmd", RIGHT, code=2)
    gitbench.add_signer(f"{writer}.pub", name="ci", repo=project, key=heir)
    assert "first owner, who has been removed" in project.says("verify", "--signer", founder)
    with pytest.raises(gitbench.GitbenchError, match="signers remove"):
        gitbench.remove_owner("ci", repo=project, key=heir)
    with pytest.raises(gitbench.GitbenchError, match="Only an owner"):
        gitbench.add_owner(f"{writer}.pub", repo=project, key=writer)
    gitbench.add_owner(f"{writer}.pub", repo=project, key=heir)
    assert [owner.name for owner in gitbench.list_owners(repo=project)] == ["heir", "ci"]


def test_a_format_1_ledger_is_handed_over(tmp_path, request):
    old, heir = seeded_key(tmp_path / "old"), new_key(tmp_path / "heir")
    project = Project.create(tmp_path / "frozen")
    bundle = request.config.rootpath / "tests/vectors/format-1.bundle"
    project.git("fetch", "-q", str(bundle), f"{LEDGER}:{LEDGER}")
    founder = gitbench.list_owners(repo=project)[0]
    late = gitbench.verify(project).late
    gitbench.add_owner(f"{heir}.pub", name="heir", repo=project, key=old)
    gitbench.remove_owner(founder.fingerprint, repo=project, key=heir)
    found = gitbench.verify(project)
    assert (found.problems, found.late) == ([], late)
    assert founder.fingerprint not in found.owners


@pytest.mark.parametrize("quick", [False, True])
def test_a_removed_owner_signs_nothing(team, caught, quick):
    team.head = team.removal
    change(team, "appointment", team.stranger, team.bob)
    caught(4, "was removed", quick=quick)
    caught(3, "signed by an owner", quick=quick)


def test_a_writer_appoints_nobody(sim, caught):
    change(sim, "appointment", sim.writer, sim.writer)
    caught(3, "signed by an owner", quick=True)


def test_the_last_owner_stays(sim, caught):
    change(sim, "removal", sim.owner)
    caught(3, "last owner")


def test_format_1_never_removes_an_owner(team, caught):
    team.sign(team.notice("removal", key=team.cy.key, format=1))
    caught(3, "is an owner's")


@pytest.mark.parametrize("kind", ["appointment", "grant"])
def test_a_key_admitted_on_the_fork_is_not_admitted(team, caught, kind):
    admission = change(team, kind, team.stranger, team.bob)
    theirs = team.register("theirs", team.stranger).commit
    merge = team.merge(team.removal, theirs)
    assert team.verify().late == [admission, theirs] == team.verify(quick=True).late
    assert roles(team)[team.stranger.key] == "void"
    with pytest.raises(gitbench.GitbenchError, match="late record"):
        team.compare("theirs")
    team.sign(team.notice("close", merge, of=team.registration), team.stranger)
    caught(4, "has not been admitted", quick=True)
    team.merge(theirs, team.removal, by=team.stranger)
    caught(4, "has not been admitted", quick=True)


def test_a_removal_on_the_fork_is_void_and_its_victim_keeps_every_right(team):
    void = change(team, "removal", team.cy, team.bob)
    team.merge(team.removal, void, by=team.cy)
    change(team, "removal", team.writer, team.cy)
    assert (team.verify().problems, team.verify().late) == ([], [void])
    assert [roles(team)[who.key] for who in (team.cy, team.writer)] == ["owner", "removed"]


@pytest.mark.parametrize("through_a_new_key", [False, True])
def test_nobody_can_merge_mutual_removals(team, caught, through_a_new_key):
    remover = team.bob
    if through_a_new_key:
        change(team, "appointment", remover := team.stranger, team.bob)
    theirs = change(team, "removal", team.ada, remover)
    for signer in (team.ada, remover, team.cy, team.writer):
        team.merge(theirs, team.removal, by=signer)
        caught(4, "would each void another", quick=True)


def test_a_founder_cannot_undo_a_handover(sim, caught):
    heir = sim.key("heir")
    change(sim, "appointment", heir)
    handed_over, sim.head = change(sim, "removal", sim.owner, heir), sim.genesis
    change(sim, "appointment", sim.stranger)
    sim.merge(change(sim, "removal", sim.owner, sim.stranger), handed_over, by=sim.stranger)
    caught(4, "would each void another")


def test_two_resignations_cannot_leave_no_owner(team, caught):
    team.head = team.removal
    first, team.head = change(team, "removal", team.ada), team.removal
    team.merge(first, change(team, "removal", team.cy, team.cy), by=team.writer)
    caught(4, "leave no owner")


def test_an_unknown_change_on_the_fork_does_not_freeze_the_ledger(team, caught):
    theirs = team.sign(team.notice("handover"), team.bob, trailer="handover")
    team.merge(theirs, team.removal, by=team.stranger)
    caught(4, "kind that is not known", quick=True)


def test_pull_keeps_the_removal_that_it_had_first(team, tmp_path):
    change(team, "removal", team.ada, team.bob)
    bobs = Project(team.path).git("rev-parse", LEDGER)
    remote = Project.create(tmp_path / "remote.git", bare=True)
    Project(team.path).git("push", "-q", str(remote.path), LEDGER)
    team.head = team.removal
    for exchange in (gitbench.pull, gitbench.push):
        with pytest.raises(gitbench.GitbenchError, match="cannot be joined"):
            exchange(str(remote.path), **team.acting(team.ada))
    assert (team.head, remote.head) == (team.removal, bobs)


@given(
    st.lists(st.tuples(*[st.integers(0, 99)] * 3, st.booleans()), min_size=1, max_size=12),
    st.booleans(),
)
def test_whatever_a_removed_owner_signs_on_forks_changes_no_role(steps, bob_founded):
    index = Index()
    first, second = ("bob", "ada") if bob_founded else ("ada", "bob")
    index.founders = [first]

    def add(parents, signer, kind, target=None):
        entry = index.place(str(len(index)), parents)
        index.add(entry := entry._replace(signer=signer, kind=kind, target=target))
        return entry

    places = [add([], first, "genesis")]
    places.append(add(places, first, "appointment", second))
    places.append(add(places, "ada", "appointment", "cy"))
    tips = [add(places, "ada", "removal", "bob")]
    for place, signer, target, removes in steps:
        parent = places[place % len(places)]
        signer = ["bob", "x", "y"][signer % 3]
        if authority.is_owner(index, signer, parent):
            target = ["ada", "cy", "bob", "x", "y"][target % 5]
            places.append(add([parent], signer, "removal" if removes else "appointment", target))
    merge = index.place("merge", tips + places)
    assert authority.dispute(index, merge) or authority.owners(index, merge) == ["ada", "cy"]


@pytest.mark.parametrize("gits_key", ["new", "missing"])
def test_turning_on_ssh_signing_locks_nobody_out(project, tmp_path, gits_key):
    owner = gitbench.init(project).fingerprint
    writer = new_key(tmp_path / "new")
    project.git("config", "gpg.format", "ssh")
    project.git("config", "user.signingkey", str(tmp_path / gits_key))
    assert gitbench.status(repo=project).fingerprint == owner
    assert gitbench.add_signer(f"{writer}.pub", repo=project).signer == owner
    # Git's key may now write, but it still cannot change the signers.
    assert (gitbench.status(repo=project).fingerprint == owner) == (gits_key == "missing")
    assert gitbench.remove_signer(f"{writer}.pub", repo=project).signer == owner
