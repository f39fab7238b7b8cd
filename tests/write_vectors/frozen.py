"""`format-N.bundle`: the last format's ledger, continued with every kind of record in today's."""

import json
import shutil

import gitbench
from gitbench.ledger import keys
from gitbench.version import FORMAT
from tests import golden_scores
from tests.authority import Authority
from tests.model_server import ModelServer
from tests.personas.persona_support import add_persona, carrier, judge
from tests.support import LEDGER, Project, right, seeded_key, sums, wrong_below
from tests.write_vectors import VECTORS, scratch

SUMMARY = (
    *("genesis", "head", "commits", "owner", "late", "sealed", "witnessed"),
    *("scores_recomputed", "scores_trusted"),
)


def continue_the_old_registration(project, acting):
    project.run("probes", "export", "sequential", "--out", "old.jsonl")
    gitbench.compare("sequential", probes=project.path / "old.jsonl", runner=right, **acting)


def every_gate(acting):
    """Through a server, so that the records hold settings, tokens and prices."""
    probes = sums(120)
    for number, probe in enumerate(probes):
        probe |= {"tags": ["odd" if number % 2 else "even"], "group": f"g{number // 2}"}
    probes[0]["must_pass"] = True
    with ModelServer(lambda request: right(request.prompt)) as server:
        model = {"url": server.url, "input_price": 1, "output_price": 2, **acting}
        plan = {"margin": 0.2, "tag_margins": {"odd": 0.3}, "max_cost": 2, "repeats": 2}
        gitbench.register(probes, label="gates", public=True, model="a", seed=1, **plan, **model)
        gitbench.compare("gates", probes=probes, model="b", seed=2, **model)
    worse = {"runner": wrong_below(40), "without": "seed", "substrate": "c", **acting}
    plan = {"margin": 0.1, "sequential": True}
    gitbench.register(source="gates", label="kept", public=True, **plan, **acting)
    return probes, worse


def every_scorer(acting):
    """A passing and a failing golden row of each, with a judge and a function beside them."""
    probes, replies = [], {}
    for name in golden_scores.checkable():
        _, rows = golden_scores.read(name, golden_scores.FOLDER)
        rows = [row for row in rows if row["scoring"]["type"] == name]
        for row in (max(rows, key=lambda r: r["score"]), min(rows, key=lambda r: r["score"])):
            probe = {"id": f"s{len(probes):02}", "scoring": row["scoring"]}
            probe["prompt"] = row["prompt"] or probe["id"]
            if name == "tool_calls":
                named = {call["name"] for call in row["scoring"]["calls"]} or {"lookup"}
                probe["tools"] = [
                    {"type": "function", "function": {"name": tool}} for tool in sorted(named)
                ]
            probes.append(probe)
            replies[probe["id"]] = {
                "output": row["output"],
                "tool_calls": row.get("tool_calls", []),
            }
    history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]
    for scoring in ({"type": "judge", "rubric": "Is it firm?"}, {"type": "custom", "name": "firm"}):
        name = scoring["type"]
        asked = {"system": "Be firm.", "messages": history, "prompt": f"Yield, {name}."}
        probes.append({"id": name, "scoring": scoring, **asked})
        replies[name] = {"output": "I stand firm."}
    outputs = acting["repo"].write_probes(
        [{"id": name, **reply} for name, reply in replies.items()], "outputs.jsonl"
    )
    given = {"source": outputs, "judge": judge, "scorers": {"firm": is_firm}, **acting}
    gitbench.register(probes, label="scorers", public=True, **given)
    gitbench.compare("scorers", probes=probes, **given)


def is_firm(probe, reply):
    return "firm" in reply.text


def seals(acting):
    for label, first in (("revealed-2", 200), ("sealed-2", 210)):
        probes = sums(first + 5)[first:]
        gitbench.register(probes, label=label, sealed=True, runner=right, **acting)
        gitbench.compare(label, probes=probes, runner=right, **acting)
    gitbench.reveal("revealed-2", **acting)


def persona(project, acting):
    folder = add_persona(project)
    gitbench.predict(folder, substrate="a", mfs=0.9, dmr=1, probes="aa,dmr", **acting)
    given = {"judge": judge, **acting}
    first = {"runner": carrier(), "substrate": "a", "control": True, "public": True}
    gitbench.benchmark(folder, label="persona-2", **first, **given)
    gitbench.compare("persona-2", runner=carrier(aa=2), substrate="b", **given)


def change_of_hands(project, folder, acting):
    """A second owner, and a writer whose last record is made after its removal."""
    owner, writer = (seeded_key(folder / f"key-{n}", n) for n in (64, 96))
    gitbench.add_owner(keys.working_signer(owner, {}, folder).key, name="second-owner", **acting)
    gitbench.add_signer(keys.working_signer(writer, {}, folder).key, name="second-writer", **acting)
    remote = Project.create(folder / "remote", bare=True)
    gitbench.push(str(remote.path), anyway=True, **acting)  # Format 1 sealed open probes.
    theirs = remote.clone(folder / "theirs")
    late = {"label": "late-2", "public": True, "runner": right, "repo": theirs, "key": writer}
    gitbench.register(sums(304)[300:], **late)
    gitbench.remove_signer("second-writer", repo=project, key=owner)
    gitbench.pull(str(theirs.path), **acting)


def main():
    bundle, root = (VECTORS / f"format-{FORMAT}{end}" for end in (".bundle", "-tsa-root.pem"))
    if bundle.exists():
        raise SystemExit(f"{bundle.name} exists. A released format's vector never changes.")
    with scratch() as folder:
        project = Project.create(folder / "project")
        project.git("fetch", "-q", VECTORS / f"format-{FORMAT - 1}.bundle", "refs/*:refs/*")
        acting = {"repo": project, "key": seeded_key(folder / "key")}
        continue_the_old_registration(project, acting)
        probes, worse = every_gate(acting)
        gitbench.compare("kept", probes=probes, **worse)
        gitbench.compare("kept", probes=probes[1:], **worse)
        every_scorer(acting)
        seals(acting)
        persona(project, acting)
        change_of_hands(project, folder, acting)
        gitbench.close("gates", **acting)
        with Authority(folder / "authority") as authority:
            gitbench.stamp(authority.url, **acting)
        shutil.copy(authority.root, root)
        project.git("bundle", "create", "-q", bundle, LEDGER, "--glob=refs/gitbench/sealed")
        found = gitbench.verify(bundle, tsa_roots=sorted(VECTORS.glob("*-tsa-root.pem")))
    assert found.ok, found
    text = json.dumps({key: getattr(found, key) for key in SUMMARY}, indent=2) + "\n"
    bundle.with_suffix(".json").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
