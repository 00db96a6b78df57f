"""Training any network on any task. `settings`, `curve` and `checkpoint` need no torch."""
