"""What a ledger stores. `schemas/` is generated from these models."""
