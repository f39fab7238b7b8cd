"""Builds a valid ledger, then lets a test break one thing in it."""

import gzip
import hashlib
import json
import re
from dataclasses import dataclass, field

import pygit2
from pygit2.enums import ObjectType

import gitbench
from gitbench.ledger import keys, seen_heads
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import LEDGER_REF, Store
from tests.support import right, sums, wrong_below

USAGE = "usage.jsonl.gz"
WHEN = "2027-01-01T00:00:00Z"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@dataclass
class Draft:
    """A commit taken apart. Hashes are worked out again when it is signed."""

    record: dict | bytes
    files: dict = field(default_factory=dict)
    parents: list = field(default_factory=list)
    entries: list = field(default_factory=list)
    """Extra raw tree entries."""

    def edit_results(self, change, path="results.jsonl"):
        lines = [json.loads(line) for line in self.files[path].splitlines()]
        change(lines)
        if path == "results.jsonl" and USAGE in self.files:
            self.files[USAGE] = gzip.compress(b"null\n" * len(lines))
        self.files[path] = "".join(json.dumps(line) + "\n" for line in lines).encode()


class Simulator:
    """genesis <- grant <- registration <- comparison. `writer` is admitted, `stranger` is not."""

    def __init__(self, path):
        self.path = path
        self.store = Store.create(path, isolated=True)
        self.repository = pygit2.Repository(path)
        self.owner, self.writer, self.stranger = map(self.key, ("owner", "writer", "stranger"))
        self.ledger().start(self.owner)
        self.genesis = self.head
        self.grant = gitbench.add_signer(self.writer.key, **self.acting(self.owner)).commit
        self.registration = self.register("before", margin=0.1).commit
        self.comparison = self.compare("before").commit

    def key(self, name):
        file = self.path / ".git" / name
        keys.generate(file)
        return keys.working_signer(file, {}, self.path)

    def ledger(self):
        seen_heads.forget(self.store)
        return Ledger(self.store)

    def acting(self, signer):
        return {"repo": self.ledger(), "key": signer.origin}

    def register(self, label, by=None, probes=None, **options):
        acting = self.acting(by or self.owner)
        return gitbench.register(probes or sums(), label=label, runner=right, **acting, **options)

    def compare(self, against, runner=None, **options):
        runner = runner or wrong_below(12)
        return gitbench.compare(against, runner=runner, **self.acting(self.owner), **options)

    @property
    def head(self):
        return self.store.target(LEDGER_REF)

    @head.setter
    def head(self, commit):
        self.repository.references.create(LEDGER_REF, commit, force=True)

    def raw(self, commit=None):
        return self.repository.odb.read(commit or self.head)[1]

    def put(self, raw):
        """Make these bytes the head."""
        self.head = self.store.write_commit(raw)
        return self.head

    def draft(self, commit=None):
        found = self.repository[commit or self.head]
        blobs = self.store.read_tree(str(found.tree_id))
        files = {path: self.repository[blob].data for path, blob in blobs.items()}
        record = json.loads(files.pop("record.json"))
        return Draft(record, files, list(map(str, found.parent_ids)))

    def notice(self, kind, parent=None, files=None, **fields):
        record = {"format": 2, "kind": kind, "timestamp": WHEN, **fields}
        return Draft(record, files or {}, [parent or self.head])

    def sign(self, draft, by=None, *, rehash=True, trailer=True):
        record, trailers = draft.record, ""
        if isinstance(record, dict):
            if rehash:
                record["files"] = {path: sha256(data) for path, data in draft.files.items()}
            if isinstance(trailer, str):
                trailers = f"Authority: {trailer}\n"
            elif trailer and record["kind"] in ("genesis", "appointment", "grant", "removal"):
                trailers = f"Authority: {record['kind']}\n"
            record = json.dumps(record).encode()
        tree = self.store.write_tree({"record.json": record, **draft.files})
        if draft.entries:
            raw = self.repository.odb.read(tree)[1] + b"".join(draft.entries)
            tree = self.store.write(ObjectType.TREE, raw)
        message = f"Forged\n\n{trailers}Record-SHA256: {sha256(record)}\n"
        return self.commit(tree, draft.parents, message, by)

    def commit(self, tree, parents, message, by=None):
        who = "Test <test@example.com> 1798761600 +0000"
        lines = [f"tree {tree}", *(f"parent {p}" for p in parents), f"author {who}"]
        headers = "\n".join([*lines, f"committer {who}\n"]).encode()
        body = f"\n{message}".encode()
        signature = (by or self.owner).sign(headers + body).replace(b"\n", b"\n ")
        return self.put(headers + b"gpgsig " + signature + b"\n" + body)

    def merge(self, *parents, by=None):
        return self.commit(self.store.write_tree({}), parents, "Merge\n", by)

    def signature(self):
        return re.search(rb"gpgsig .*?END SSH SIGNATURE-----\n", self.raw(), re.DOTALL)[0]

    def object_file(self, oid):
        return self.path / ".git" / "objects" / oid[:2] / oid[2:]

    def verify(self, **options):
        return gitbench.verify(self.path, **options)
