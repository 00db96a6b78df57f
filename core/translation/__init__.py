"""Translation: sentence pairs, networks from sequence to sequence, and their judging."""
