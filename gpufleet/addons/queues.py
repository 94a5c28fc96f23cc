"""Kueue, with queues that follow from the pools."""

from gpufleet.plan.addon import Addon


class Queues(Addon):
    name = "queues"
