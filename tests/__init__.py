"""Mirrors core/ and app/."""
