"""Looks as text and as `.look` files. The syntax is Python's, but it is parsed and never run."""

from shadeloom.looks.files import load_look, look_from, save_look
from shadeloom.looks.known import known_effects, load_effects
from shadeloom.looks.reader import parse_look

__all__ = ["known_effects", "load_effects", "load_look", "look_from", "parse_look", "save_look"]
