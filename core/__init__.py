"""The engine: no Qt, no printing, no global state."""
