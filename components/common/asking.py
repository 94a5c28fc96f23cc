"""Asks a cloud many things at once, each once, and within a deadline.

The SDKs' own functions cannot do that: a plain one blocks, and the failure of an `_output` one
fails the program. So this sends their tokens itself, and reads the results as plain data.
"""

import asyncio
import json
import re
import time
import urllib.request
from collections.abc import Awaitable, Callable, Hashable
from typing import Any

import pulumi

from gpufleet.cost.facts import STAND_IN_TOKEN
from gpufleet.merging import Json

from .base import is_not_found

DEADLINE_SECONDS = 30.0
_DENIED = re.compile(r"denied|authoriz|forbidden|\b40[13]\b", re.IGNORECASE)


class NoAnswerError(Exception):
    """Says why in our words. The cloud's are dropped, since they may quote a token or a secret."""


class NotFoundError(NoAnswerError):
    """The cloud says that the thing does not exist."""


def filled(answer: Any) -> Any:
    """Returns the answer, unless it is empty, which never means zero or none."""
    if not answer:
        raise NoAnswerError("an empty answer")
    return answer


class Asker:
    def __init__(self, package: str, opts: pulumi.InvokeOptions) -> None:
        self._package, self._opts = package, opts
        self._deadline = time.monotonic() + DEADLINE_SECONDS
        self._asked: dict[Hashable, asyncio.Future[Json | NoAnswerError]] = {}

    async def invoke(self, function: str, **args: Any) -> Json:
        """Calls a function of the provider, such as `eks/getCluster:getCluster`."""
        token = f"{self._package}:{function}"
        key = (token, json.dumps(args, sort_keys=True))
        return await self._once(key, lambda: pulumi.runtime.invoke_async(token, args, self._opts))

    async def get(self, url: str, bearer: str) -> Json:
        """Reads from the cloud's REST API, for what the provider has no function."""
        if bearer == STAND_IN_TOKEN:
            return await self.invoke("standIn:get", url=url)
        return await self._once(url, lambda: asyncio.to_thread(_get, url, bearer))

    async def _once(self, key: Hashable, ask: Callable[[], Awaitable[Json]]) -> Json:
        if key not in self._asked:
            self._asked[key] = asyncio.ensure_future(_outcome(ask))
        # It is left running at the deadline: Pulumi fails a program that cancels an invoke.
        await asyncio.wait([self._asked[key]], timeout=self._deadline - time.monotonic())
        if not self._asked[key].done():
            raise NoAnswerError(f"no answer in {DEADLINE_SECONDS:g} s")
        if isinstance(answer := self._asked[key].result(), NoAnswerError):
            raise answer
        return answer


async def _outcome(ask: Callable[[], Awaitable[Json]]) -> Json | NoAnswerError:
    try:
        return await ask() or {}
    except Exception as error:  # providers tell their failures apart in words only
        if _DENIED.search(str(error)):
            return NoAnswerError("denied")
        return NotFoundError("not found") if is_not_found(error) else NoAnswerError("an error")


def _get(url: str, bearer: str) -> Json:
    request = urllib.request.Request(url)
    request.add_unredirected_header("Authorization", f"Bearer {bearer}")
    with urllib.request.urlopen(request, timeout=DEADLINE_SECONDS) as response:
        answer: Json = json.load(response)
    return answer
