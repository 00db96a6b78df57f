"""N-gram language models: counts in a trie, and their smoothing."""
