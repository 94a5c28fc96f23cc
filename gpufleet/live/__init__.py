"""What talks to a live cluster."""
