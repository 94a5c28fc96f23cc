"""Compares a live cluster with the plan. It only ever reads."""
