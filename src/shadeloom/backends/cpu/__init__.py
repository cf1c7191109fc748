"""SIMD machine code, through llvmlite."""
