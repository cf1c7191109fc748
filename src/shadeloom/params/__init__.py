"""Parameters: one declaration gives the check, the uniform, the repr, the help and the slider."""
