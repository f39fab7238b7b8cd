"""Replies that were not asked for now. A kind of recording is one module."""
