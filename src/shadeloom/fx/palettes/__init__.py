"""Palette effects."""
