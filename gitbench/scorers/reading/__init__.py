"""How the text scorers read a reply. `stated` finds its answer; the rest read that part."""
