"""Shader effects written once in Python, fused and compiled for the CPU and the GPU."""
