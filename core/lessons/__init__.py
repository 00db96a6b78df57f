"""Guided examples: tiny texts written for teaching, the models made from them, and their point."""
