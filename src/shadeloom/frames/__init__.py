"""Pixel memory: arrays, Surfaces and GPU objects, each seen through one `View`."""
