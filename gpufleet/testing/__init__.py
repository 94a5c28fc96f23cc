"""Runs a Pulumi program with no cloud: made-up answers, and a record of what it declares."""
