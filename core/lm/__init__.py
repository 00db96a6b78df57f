"""The language model protocol, and all that is written against it."""
