"""What a stack costs and the quota that it needs, from the plan alone."""
