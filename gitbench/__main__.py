import gc
import sys


def main() -> None:
    gc.set_threshold(300_000)  # Imports and runs make many objects, and almost no cycles.
    # The hook runs on every commit, and most commits need neither click nor the ledger.
    if sys.argv[1:] == ["hook", "check"]:
        from gitbench.ledger.hook_cache import is_plainly_harmless

        if is_plainly_harmless():
            return
    from gitbench import cli

    cli.main()


if __name__ == "__main__":
    main()
