"""A pass-through on loopback that writes down an application's calls to a model."""
