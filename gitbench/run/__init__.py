"""One measurement: collect replies, score them, decide, commit. `measure.py` is the whole of it."""
