"""Describes the GPU nodes of a live cluster as a stack file. It only ever reads."""
