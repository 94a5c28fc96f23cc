"""What the stand-in clouds answer to lookups. Each module here has a table called ANSWERS.

A key is the provider's package and the function's name, such as `aws:getSubnet`. Its value takes
the StandInCloud and the lookup's arguments, and returns the result as the provider spells it.
"""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from gpufleet.merging import Json

if TYPE_CHECKING:
    from gpufleet.testing.cloud import StandInCloud

Answers = dict[str, Callable[["StandInCloud", Json], Json]]


@cache
def every_answer() -> Answers:
    modules = (
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return {key: answer for module in modules for key, answer in module.ANSWERS.items()}
