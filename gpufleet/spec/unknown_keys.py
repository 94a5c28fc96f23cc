"""What to write in place of a key that gpufleet does not know."""

from collections.abc import Iterator, Sequence
from typing import get_origin

from gpufleet.merging import normalize_key
from gpufleet.problems import suggestion
from gpufleet.spec.config import NAMESPACE
from gpufleet.spec.fields import Model, models_in
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.pool import PoolSpec

# What other tools call a pool's keys. By spelling alone, some would lead to the wrong one.
_POOL_WORDS = {
    word: fix
    for words, fix in {
        "instancetype instancetypes vmsize": "Did you mean machine?",
        "size nodecount desiredcapacity desiredsize": "Did you mean nodes?",
        "disksize volumesize": "Did you mean diskGb?",
        "minsize mincount": "Write it as nodes: {min: ...}.",
        "maxsize maxcount": "Write it as nodes: {max: ...}.",
        "spot preemptible": "For spot nodes write capacity: spot in its place.",
        "gpus gpucount": "Remove it: the machine decides that. Else write gpu: {model, count}.",
        "name": "Remove it: a pool's name is its key under pools.",
        "tolerations": "Remove it: they follow from taints.",
    }.items()
    for word in words.split()
}
_PLACES = ("region", "location", "project")
_PLACE_FIX = "Remove it, and set azure-native:location, gcp:project and gcp:region, or aws:region."


def fix_for_unknown(location: Sequence[int | str]) -> str:
    """Returns the advice for the unknown key at the end of this path."""
    model, written = _model_at(location[:-1]), str(location[-1])
    word, known = normalize_key(written).replace("-", ""), model.keys()
    if word in map(str.lower, known):
        return suggestion(word, known)
    if model is PoolSpec and word in _POOL_WORDS:
        return _POOL_WORDS[word]
    if model in (FleetSpec, PoolSpec) and word in _PLACES:
        return _PLACE_FIX
    if places := list(_one_level_down(model, word)):
        return f"Write it as {' or '.join(places)}."
    if model is not FleetSpec and word in FleetSpec.keys():  # noqa: SIM118
        return f"Move it to {NAMESPACE}:{word}, straight under `config:`."
    return suggestion(written, known, cutoff=0.7) or f"Use one of {', '.join(known)}."


def _inner_models(model: type[Model]) -> dict[str, tuple[type[Model], bool]]:
    """Returns, by key, the model of its value, and whether the value holds several of them."""
    return {
        field.alias or name: (inner, get_origin(field.annotation) in (dict, tuple))
        for name, field in model.model_fields.items()
        for inner in models_in(field.annotation)
    }


def _model_at(location: Sequence[int | str]) -> type[Model]:
    model: type[Model] = FleetSpec
    parts = iter(location)
    for part in parts:
        model, holds_several = _inner_models(model).get(str(part), (model, False))
        if holds_several:
            next(parts, None)  # a name of the user's choosing, or an index
    return model


def _one_level_down(model: type[Model], word: str) -> Iterator[str]:
    """Yields `nodes: {min: ...}` for min, nodesMin and minNodes."""
    prefix = f"{NAMESPACE}:" if model is FleetSpec else ""
    for outer, (inner, holds_several) in _inner_models(model).items():
        for key in () if holds_several else inner.keys():
            if word in map(str.lower, (key, outer + key, key + outer)):
                yield f"{prefix}{outer}: {{{key}: ...}}"
