"""A git repository as a store of objects and refs."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

import pygit2
from pygit2.enums import ObjectType

from gitbench import limits
from gitbench.errors import RepositoryError
from gitbench.ledger.faults import Fault
from gitbench.ledger.objects import ERRORS, Object, Objects, pack_of
from gitbench.ledger.refs import FileRefs, ReftableRefs
from gitbench.ledger.refs import RefMoved as RefMoved
from gitbench.ledger.repository import NoRepository as NoRepository
from gitbench.ledger.repository import open_repository
from gitbench.text import one_line

BRANCH = "gitbench/ledger"
LEDGER_REF = f"refs/heads/{BRANCH}"
SEALED_REFS = "refs/gitbench/sealed/"
COPIED_REFS = "refs/gitbench/copied/"
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

_TREE_BYTES = limits.COMMIT_BYTES
_ENTRY = re.compile(rb"(100644|40000) ([a-z][a-z0-9.-]*)\0(.{20})", re.DOTALL)
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_TRIES = 10


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


class Store:
    """`isolated` leaves the git program and the user's configuration out of it."""

    def __init__(self, path: str | os.PathLike[str], *, isolated: bool = False) -> None:
        self._repository = open_repository(os.path.abspath(path))
        self.opened_at = Path(os.path.abspath(path))
        self.isolated = isolated
        self.hides_sealed = False
        """Act as a public clone would, with no sealed evidence."""
        self.git_dir = Path(self._repository.path)
        self.root = Path(self._repository.workdir or self.git_dir)
        link = self.git_dir / "commondir"
        self.common_dir = self.git_dir / (link.read_text().strip() if link.exists() else "")
        self._objects = Objects(self.common_dir / "objects")
        self._written: dict[str, Callable[[], Object]] | None = None
        self._refs: FileRefs | ReftableRefs = FileRefs(self._repository, self.common_dir)
        if (self.common_dir / "reftable" / "tables.list").exists():
            self._refs = ReftableRefs(self.git)

    @classmethod
    def create(cls, path: Path, *, bare: bool = False, isolated: bool = False) -> "Store":
        """A new repository with SHA-1 objects and file refs, whatever git's defaults are."""
        try:
            pygit2.init_repository(path, bare=bare, initial_head="main")
        except (pygit2.GitError, OSError, ValueError) as error:
            raise RepositoryError(f"Cannot create a repository at {path}: {error}") from error
        return cls(path, isolated=isolated)

    @property
    def private_dir(self) -> Path:
        """For this clone's own state. Worktrees share it."""
        return self.common_dir / "gitbench"

    def git(
        self, *args: str, stdin: bytes = b"", check: bool = True, offline: bool = False
    ) -> subprocess.CompletedProcess[bytes]:
        """Run the git program, which alone knows the user's remotes, credentials and index."""
        command = ["git", f"--git-dir={self.git_dir}", "--no-replace-objects", *args]
        env = os.environ | {"GIT_NO_LAZY_FETCH": "1"} if offline else None
        try:
            done = subprocess.run(
                command, cwd=self.root, env=env, input=stdin, capture_output=True, check=False
            )
        except FileNotFoundError:
            raise RepositoryError("The git program is not on PATH. Install git.") from None
        if check and done.returncode:
            raise RepositoryError(f"git {args[0]} failed: {complaint(done)}")
        return done

    @cached_property
    def config(self) -> Mapping[str, str]:
        """Git's settings, as git itself resolves them."""
        listing = b"" if self.isolated else self.git("config", "-z", "--list").stdout
        return dict(item.partition("\n")[::2] for item in os.fsdecode(listing).split("\0"))

    def configure(self, name: str, value: str) -> None:
        self._repository.config[name] = value

    @cached_property
    def person(self) -> str:
        """Git's identity where there is one. The key is what counts."""

        def field(key: str, default: str) -> str:
            return one_line(re.sub("[<>]", "", self.config.get(key, ""))) or default

        return f"{field('user.name', 'gitbench')} <{field('user.email', 'gitbench@localhost')}>"

    def tidy(self) -> None:
        """libgit2 never packs, so let git do it when it is due."""
        if not self.isolated:
            self.git("gc", "--auto", "--quiet", check=False)

    # Objects

    def read(self, oid: str, kind: ObjectType, limit: int, what: str) -> bytes:
        """An object's bytes. The size is checked first, so that a bomb is never inflated."""
        written = self._written[oid]() if self._written and oid in self._written else None
        try:
            found, size = (written[0], len(written[1])) if written else self._objects.header(oid)
            if found != kind:
                raise Fault(2, f"{what} is not a {str(kind.name).lower()}")
            if size > limit:
                raise Fault(2, f"{what} is {size:,} bytes, over the limit of {limit:,}")
            return written[1] if written else self._objects.read(oid)
        except KeyError:
            raise Fault(1, f"{what} is missing{self._why_missing()}") from None
        except (pygit2.GitError, OSError, ValueError) as error:
            raise Fault(1, f"{what} is corrupt: {error}") from None

    def size(self, oid: str) -> int:
        """0 for an object that cannot be read."""
        try:
            return self._objects.header(oid)[1]
        except ERRORS:
            return 0

    def read_commit(self, oid: str) -> bytes:
        return self.read(oid, ObjectType.COMMIT, limits.COMMIT_BYTES, "the commit")

    def read_file(self, oid: str, path: str) -> bytes:
        limit = limits.RECORD_BYTES if path.endswith(".json") else limits.OBJECT_BYTES
        return self.read(oid, ObjectType.BLOB, limit, path)

    def read_tree(self, oid: str, folder: str = "") -> dict[str, str]:
        """Each path with its blob: plain files in order, and no folder but `probes/`."""
        raw = self.read(oid, ObjectType.TREE, _TREE_BYTES, "the tree")
        entries = _ENTRY.findall(raw)
        names = [name for _, name, _ in entries]
        if b"".join(b"%s %s\0%s" % e for e in entries) != raw or names != sorted(set(names)):
            raise Fault(2, "the tree has an entry with an odd name, mode or order")
        paths = {}
        for mode, name, child in entries:
            if mode == b"100644":
                paths[folder + name.decode()] = child.hex()
            elif name == b"probes" and not folder and child.hex() != EMPTY_TREE:
                paths |= self.read_tree(child.hex(), "probes/")
            else:
                raise Fault(2, f"the tree has an odd folder, {name.decode()}")
        return paths

    def _why_missing(self) -> str:
        if (self.common_dir / "shallow").exists():
            return ", as this is a shallow clone. Run `git fetch --unshallow`"
        if any((self.common_dir / "objects" / "pack").glob("*.promisor")):
            return ", as this is a partial clone. Run `git fetch --refetch --no-filter`"
        return ""

    def write(self, kind: ObjectType, data: bytes) -> str:
        return self._write(lambda: (kind, data))

    def _write(self, make: Callable[[], Object]) -> str:
        try:
            oid = self._objects.write(*make())
        except ERRORS as error:
            raise RepositoryError(
                f"Cannot write to the repository: {error}. Check its free space and permissions."
            ) from error
        if self._written is not None:
            self._written[oid] = make
        return oid

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep a way to make each object again, since gc may prune it until a ref leads to it."""
        self._objects.reopen()
        self._written = {}
        try:
            yield
        finally:
            self._written = None

    def confirm_written(self) -> None:
        """See that all of it is on disk, and write again what is not.

        A gc that is running may have listed the refs before they moved, and may yet prune loose
        objects. It leaves a new pack alone. A gc that starts later sees the refs.
        """
        written = self._written or {}
        for _ in range(_TRIES):
            if written and not self.isolated and (self.common_dir / "gc.pid").exists():
                pack = pack_of(list(written.values()))
                if self.git("index-pack", "--stdin", stdin=pack, check=False).returncode:
                    continue
            self._objects.reopen()
            missing = [oid for oid in written if not self._objects.has(oid)]
            if not missing:
                return
            for oid in missing:
                self._write(written[oid])
        raise RepositoryError(
            "The record could not be read back, so it was not committed. Check the free space, "
            "wait for any `git gc` or `git prune` to finish, and try again."
        )

    def check_whole(self, commit: str) -> None:
        """Raise Fault if the commit, or a file of it, is gone."""
        tree = self.read_commit(commit)[5:45].decode()
        for path, blob in self.read_tree(tree).items():
            if not self._objects.has(blob):
                raise Fault(1, f"{path} is missing{self._why_missing()}")

    def write_blob(self, data: bytes) -> str:
        return self.write(ObjectType.BLOB, data)

    def write_commit(self, raw: bytes) -> str:
        return self.write(ObjectType.COMMIT, raw)

    def write_tree(self, files: Mapping[str, bytes], folder: str = "") -> str:
        """`files` may make each one as it is looked up, so no two are held at once."""
        inside = {path.removeprefix(folder) for path in files if path.startswith(folder)}
        entries = []
        for name in sorted({path.partition("/")[0] for path in inside}):
            if name in inside:
                mode, child = b"100644", self._write(partial(_blob, files, folder + name))
            else:
                mode, child = b"40000", self.write_tree(files, f"{folder}{name}/")
            entries.append(b"%s %s\0%s" % (mode, name.encode(), bytes.fromhex(child)))
        return self.write(ObjectType.TREE, b"".join(entries))

    # Refs

    def target(self, ref: str) -> str | None:
        return self._refs.target(ref)

    def refs_under(self, prefix: str) -> dict[str, str]:
        """Targets by the rest of their names. The prefix ends with a slash."""
        return {name.removeprefix(prefix): oid for name, oid in self._refs.under(prefix).items()}

    def move(self, ref: str, old: str | None, new: str | None) -> None:
        """Set a ref only if it still is at `old`. With no `new`, only try its lock."""
        self._refs.move(ref, old, new)

    def set_ref(self, ref: str, new: str) -> None:
        self.move(ref, self.target(ref), new)

    def delete_ref(self, ref: str) -> None:
        self._refs.delete(ref)

    def remotes(self) -> list[str]:
        """`origin` first."""
        names = filter(None, self._repository.remotes.names())
        return sorted(names, key=lambda name: (name != "origin", name))

    def usual_remote(self) -> str | None:
        """`origin`, or the only remote."""
        names = self.remotes()
        return names[0] if names[:1] == ["origin"] or len(names) == 1 else None

    def ledger_head(self) -> str | None:
        """A fresh clone has the ledger only as a remote-tracking branch."""
        return self.target(LEDGER_REF) or next(
            filter(None, (self.target(tracking_ref(name)) for name in self.remotes())), None
        )

    def check_branch_is_free(self) -> None:
        """Whether the ledger's branch can move without upsetting anything of the user's."""
        if self.target("refs/heads/gitbench"):
            raise RepositoryError(
                f"Git cannot keep {BRANCH} beside your branch `gitbench`. "
                "Rename yours with `git branch -m gitbench NEW-NAME`."
            )
        if self._refs.is_checked_out(LEDGER_REF):
            raise RepositoryError(
                "The ledger branch is checked out, and gitbench leaves your files alone. "
                "Switch that folder to another branch, such as with `git switch --orphan main`."
            )


def _blob(files: Mapping[str, bytes], path: str) -> Object:
    return ObjectType.BLOB, files[path]


def tracking_ref(remote: str) -> str:
    return f"refs/remotes/{remote}/{BRANCH}"


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    """What git said, without its hints or a URL's credentials."""
    lines = done.stderr.decode(errors="replace").strip().splitlines()
    return without_credentials("\n".join(s.rstrip() for s in lines if not s.startswith("hint:")))
