"""The only code that calls a model. Nothing is imported here, so a module costs only when used."""
