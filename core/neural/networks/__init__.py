"""The architectures. T is the time steps, B the batch, V the symbols and H the hidden size."""
