"""Ledgers worth reporting on."""

import json
from contextlib import suppress

import gitbench
from gitbench.api.report import dossier
from gitbench.scorers import visible
from gitbench.text import inert
from tests.simulator import Simulator
from tests.support import right, sums, wrong_below

SECRET = "xyzzy"
"""In every sealed probe's id, tag, prompt and reply, and nowhere else."""

HOSTILE_NAME = "<img src=x onerror=alert(1)> **b** [l](x.invalid) @all #1 `c` | \"'&amp; :+1:"
HOSTILE = (
    f"</script><script>document.title='ran'</script><!-- <script> {HOSTILE_NAME}\r\n"
    "```\n</details>\n# Heading\n![i](https://x.invalid/i.png) www.x.invalid GH-7 ]]>\n"
    "\x1b[31m\x1b]0;title\x07\x9b\u202e\x00\uffff [[ATTACHMENT|file]] 漢字"
)
SHOWN = inert(visible(HOSTILE)).replace("\\r", "")
"""That reply, as a report shows it."""


class Book:
    """A ledger with a record of every standing, by name in `commits`."""

    def __init__(self, path):
        self.sim = sim = Simulator(path)
        self.path = path
        self.commits = {"registration": sim.registration, "regressed": sim.comparison}
        for add in (self._late, self._older_scorer, self._sealed, self._personas, self._attempts):
            add()

    def view(self, name):
        return gitbench.show(self.commits[name], repo=self.path)

    def dossier(self, name=None, **options):
        return dossier(name and self.commits[name], repo=self.path, **options)

    def _late(self):
        sim = self.sim
        removal = gitbench.remove_signer(sim.writer.key, **sim.acting(sim.owner)).commit
        sim.head = sim.comparison
        late = gitbench.compare("before", runner=right, substrate="q8", **sim.acting(sim.writer))
        sim.merge(removal, late.commit)
        self.commits["late"] = late.commit

    def _older_scorer(self):
        draft = self.sim.draft(self.sim.register("old", probes=sums(8), substrate="fp16").commit)
        draft.edit_results(lambda lines: lines[0].update(score=0.0))
        draft.record["scorers"]["numeric_tolerance"] = 0
        draft.record["aggregate"]["mean"] = 0.875
        draft.record["aggregate"]["by_type"]["numeric_tolerance"]["mean"] = 0.875
        self.commits["old"] = self.sim.sign(draft)

    def _sealed(self):
        probes = [
            probe | {"id": f"{SECRET}-{probe['id']}", "prompt": f"{probe['prompt']} {SECRET}"}
            for probe in sums(tags=[SECRET])
        ]
        sealed = self.sim.register("private", probes=probes, sealed=True, substrate="fp16")
        compared = self.sim.compare("private", lambda _: f"{SECRET} 0", substrate="q2")
        probes[0]["prompt"] += "?"
        refused = self.sim.compare("private", probes=probes)
        self.commits |= {"sealed": sealed.commit, "sealed comparison": compared.commit}
        self.commits["sealed refusal"] = refused.commit

    def _personas(self):
        folder = self.path / "persona"
        (folder / "probes").mkdir(parents=True)
        (folder / "persona.yaml").write_text("id: ada\nname: Ada\nversion: 1\n")
        (folder / "constitution.md").write_text("Be exact.")
        lines = (json.dumps(probe) + "\n" for probe in sums(10, dimension="aa"))
        (folder / "probes" / "aa.jsonl").write_text("".join(lines))
        acting = self.sim.acting(self.sim.owner)
        for substrate, predicted, wrong in (
            ("large", 0.95, 1),
            ("small", 0.8, 6),
            ("next", 0.7, 0),
        ):
            gitbench.predict(folder, substrate=substrate, mfs=predicted, probes="aa", **acting)
            if wrong:
                options = {"runner": wrong_below(wrong), "substrate": substrate, "public": True}
                self.commits[substrate] = gitbench.benchmark(folder, **options, **acting).commit

    def _attempts(self):
        sim = self.sim
        probes = [p | {"tags": ["odd" if at % 2 else "even"]} for at, p in enumerate(sums(200))]
        plan = {"margin": 0.05, "hypothesis": "Four bits cost at most five points."}
        flawed = lambda prompt: "0" if " 199 " in prompt else right(prompt)  # noqa: E731
        acting = sim.acting(sim.owner)
        gitbench.register(probes, label="quant", runner=flawed, substrate="fp16", **plan, **acting)
        model = Interrupted(wrong_below(3))
        with suppress(KeyboardInterrupt):
            sim.compare("quant", model.ask, substrate="q6")
        made = {"held": sim.compare("quant", model.ask, substrate="q6", resume=True)}
        made["refused"] = sim.compare("quant", probes=probes[1:])
        with suppress(KeyboardInterrupt):
            sim.compare("quant", Interrupted(right).ask)
        made["inconclusive"] = sim.compare("quant", wrong_below(12), substrate="q4")
        sim.register("quick", probes=probes, sequential=True, margin=0.05, substrate="fp16")
        made["sequential"] = sim.compare("quick", lambda _: "0", substrate="q1")
        made["latest"] = sim.compare("quant", wrong_below(70), substrate="q3")
        self.commits |= {name: result.commit for name, result in made.items()}


class Interrupted:
    """A model whose user gives up once, at the tenth question."""

    def __init__(self, model):
        calls = iter(range(1, 10**6))

        def ask(prompt):
            if next(calls) == 10:
                raise KeyboardInterrupt
            return model(prompt)

        self.ask = ask


def compared(path, probes, reply, name="name", **plan):
    """Starts a ledger, and views a comparison in which every probe got this reply."""
    sim = Simulator(path)
    sim.register(name, probes=probes, substrate=name, **plan)
    return gitbench.show(sim.compare(name, lambda _: reply, substrate=name).commit, repo=path)


def hostile_probes():
    scoring = {"type": "regex", "pattern": "^[0-9]+$"}
    return [
        {
            "id": f"{n} {HOSTILE}",
            "prompt": f"1 {n} {HOSTILE}",
            "scoring": scoring,
            "tags": [HOSTILE],
        }
        for n in range(8)
    ]
