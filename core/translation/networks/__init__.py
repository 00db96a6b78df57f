"""The encoder-decoders, each readable beside its paper."""
