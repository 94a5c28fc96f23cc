"""Pods, jobs and tests that run on a pool."""
