"""From a traced graph to a plan of passes, and from a pass to an ordered list of steps."""
