"""The public library: a module for each command, named for it. Nothing here prints."""
