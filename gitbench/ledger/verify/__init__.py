"""The checks that `verify`, `pull` and our own appends share."""
