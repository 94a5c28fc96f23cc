"""Moves the work off a pool, or off one node. It deletes no node."""
