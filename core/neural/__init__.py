"""Neural language models. Only `settings` and `curve` can be imported without torch."""
