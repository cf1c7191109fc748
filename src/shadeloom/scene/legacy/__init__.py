"""What shaders for the compatibility profile expect of a scene."""
