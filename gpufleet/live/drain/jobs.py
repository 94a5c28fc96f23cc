"""Finds the Jobs that an eviction would end. Kubernetes counts an evicted pod as a failed one."""

from collections.abc import Sequence

from gpufleet.live.kube import annotations_of, full_name, namespace_of
from gpufleet.merging import Json, dig

# What Kubernetes assumes where a Job does not say.
_DEFAULT_BACKOFF_LIMIT = 6
_INDEX_FAILURES = "batch.kubernetes.io/job-index-failure-count"


def jobs_that_would_fail(evicted: Sequence[Json], jobs: Sequence[Json]) -> list[Json]:
    pods_by_job: dict[str, list[Json]] = {}
    for pod in evicted:
        for owner in pod["metadata"].get("ownerReferences") or ():
            if owner["kind"] == "Job":
                pods_by_job.setdefault(f"{namespace_of(pod)}/{owner['name']}", []).append(pod)
    return [
        job for job in jobs if (pods := pods_by_job.get(full_name(job))) and _would_fail(job, pods)
    ]


def _would_fail(job: Json, evicted: Sequence[Json]) -> bool:
    if (action := _action_on_eviction(job)) != "Count":
        return action != "Ignore"
    if (per_index := dig(job, "spec", "backoffLimitPerIndex")) is not None:
        counts = (annotations_of(pod).get(_INDEX_FAILURES, "") for pod in evicted)
        if any((int(count) if count.isdecimal() else 0) >= per_index for count in counts):
            return True
    limit = dig(job, "spec", "backoffLimit", default=_DEFAULT_BACKOFF_LIMIT)
    return bool(dig(job, "status", "failed", default=0) + len(evicted) > limit)


def _action_on_eviction(job: Json) -> str:
    for rule in dig(job, "spec", "podFailurePolicy", "rules", default=()):
        for wanted in rule.get("onPodConditions") or ():
            if (wanted["type"], wanted.get("status", "True")) == ("DisruptionTarget", "True"):
                return str(rule["action"])
    return "Count"
