"""The post-processing stack."""
