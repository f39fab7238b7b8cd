from hypothesis import given
from hypothesis import strategies as st

from gitbench.ledger.index import Index


@given(
    st.lists(
        st.tuples(st.lists(st.integers(0, 99), min_size=1, max_size=2), st.booleans()), max_size=30
    )
)
def test_ancestry_and_attempts_match_a_walk_of_the_graph(steps):
    index, entries, ancestors, attempts = Index(), [], [], set()
    for number, (choices, is_attempt) in enumerate([([], False), *steps]):
        parents = {choice % number for choice in choices}
        entry = index.place(str(number), [entries[parent] for parent in parents])
        ancestors.append({number}.union(*(ancestors[parent] for parent in parents)))
        earlier = index.attempts("0", entry)
        assert sum(earlier) == len(ancestors[number] & attempts)
        if is_attempt:
            attempts.add(number)
            entry = entry._replace(target="0", attempts=earlier[entry.lane] + 1)
        index.add(entry)
        entries.append(entry)
    for number, entry in enumerate(entries):
        assert {n for n, other in enumerate(entries) if entry.follows(other)} == ancestors[number]
        beyond = {int(other.commit) for other in index.beyond(entry)}
        assert beyond == set(range(len(entries))) - ancestors[number]
