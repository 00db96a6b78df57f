"""The window and the command line. Neither holds an algorithm."""

__version__ = "0.1.0"
