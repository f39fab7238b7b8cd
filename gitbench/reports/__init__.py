"""Records as people read them. `sheet` chooses the words; the other modules only lay them out."""
