"""Method 1, of release 0.1.0. It only checks the records that name it, and never changes."""
