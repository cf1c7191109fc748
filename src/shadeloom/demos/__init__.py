"""Scenes that the project draws for itself, to show the effects on."""
