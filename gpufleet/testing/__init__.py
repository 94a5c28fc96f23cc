"""Runs a Pulumi program with no cloud: made-up answers, and a record of what it declares."""

from gpufleet.testing.mocks import FleetMocks
from gpufleet.testing.recording import Rendering

__all__ = ["FleetMocks", "Rendering"]
