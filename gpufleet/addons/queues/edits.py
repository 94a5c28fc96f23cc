"""What an edit does to the queues."""

from collections.abc import Iterator

from gpufleet.addons.queues.model import Queue, queues_of
from gpufleet.plan.addon import SideEffect
from gpufleet.plan.model import Plan


def effects_on_queues(old: Plan, new: Plan) -> Iterator[SideEffect]:
    before, after = ({queue.name: queue for queue in queues_of(plan)} for plan in (old, new))
    if before and not after:
        yield SideEffect(
            "Removing the last queue uninstalls Kueue, which deletes every queued job's record. "
            "Jobs that wait will never start. Delete the unfinished jobs first.",
            is_caution=True,
        )
    elif after and not before:
        yield SideEffect("Kueue is installed. A cluster has room for only one.")
    for name in sorted(before.keys() | after.keys()):
        if name not in before:
            yield SideEffect(f"A queue is added. {after[name]}.")
        elif name not in after:
            yield SideEffect(
                f"The queue {name} is removed. Its waiting jobs will never start, and the update "
                "waits for its running ones. Its namespaces stay.",
                is_caution=True,
            )
        else:
            yield from _of_edit(before[name], after[name])


def _of_edit(was: Queue, now: Queue) -> Iterator[SideEffect]:
    queue = f"The queue {now.name}"
    if was.quota != now.quota:
        shrinks = any(
            now.own(pool, resource) < count
            for pool, counts in was.quota.items()
            for resource, count in counts.items()
        )
        running = " Running jobs go on, until another queue reclaims its own." if shrinks else ""
        yield SideEffect(
            f"{queue} gets {now.quota_in_words}, in place of {was.quota_in_words}.{running}"
        )
    if was.borrow != now.borrow:
        yield SideEffect(f"{queue} may {'now' if now.borrow else 'no longer'} borrow.")
    if joined := [name for name in now.namespaces if name not in was.namespaces]:
        yield SideEffect(f"{queue} opens to {', '.join(joined)}.")
    if left := [name for name in was.namespaces if name not in now.namespaces]:
        yield SideEffect(
            f"{queue} closes to {', '.join(left)}. Delete its jobs there first: those that wait "
            "will never start, and those that run may hold their quota after they end.",
            is_caution=True,
        )
