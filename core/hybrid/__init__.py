"""Neural models together with the other kinds: mixed, raced, and lending their vectors."""
