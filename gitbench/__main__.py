import sys


def main() -> None:
    # The hook runs on every commit, and most commits need neither click nor the ledger.
    if sys.argv[1:] == ["hook", "check"]:
        from gitbench.ledger.hook_cache import is_plainly_harmless

        if is_plainly_harmless():
            return
    from gitbench import cli

    cli.main()


if __name__ == "__main__":
    main()
