from hypothesis import given
from hypothesis import strategies as st

from gitbench.ledger.history import History


@given(
    st.lists(
        st.tuples(st.lists(st.integers(0, 99), min_size=1, max_size=2), st.booleans()), max_size=30
    )
)
def test_ancestry_and_attempts_match_a_walk_of_the_graph(steps):
    history, entries, ancestors, attempts = History(), [], [], set()
    for number, (choices, is_attempt) in enumerate([([], False), *steps]):
        parents = {choice % number for choice in choices}
        entry = history.place(str(number), [entries[parent] for parent in parents])
        ancestors.append({number}.union(*(ancestors[parent] for parent in parents)))
        earlier = history.attempts("0", entry)
        assert sum(earlier) == len(ancestors[number] & attempts)
        if is_attempt:
            attempts.add(number)
            entry = entry._replace(target="0", attempts=earlier[entry.lane] + 1)
        history.add(entry)
        entries.append(entry)
    for number, entry in enumerate(entries):
        assert {n for n, other in enumerate(entries) if entry.follows(other)} == ancestors[number]
        beyond = {int(other.commit) for other in history.beyond(entry)}
        assert beyond == set(range(len(entries))) - ancestors[number]
