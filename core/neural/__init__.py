"""Neural language models. `settings` and `architectures` can be imported without torch."""
