"""What an edit to a stack does to its nodes and its software."""
