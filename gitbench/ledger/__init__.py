"""The only code that knows git and keys. Rule numbers are those of docs/format.md."""
