"""Ways to follow a problem's advice. Each takes the stack and the problem, and returns a stack."""

import json
import re
from dataclasses import replace

import yaml

from gpufleet.merging import is_under, normalize_key
from gpufleet.spec.fields import is_opaque

# For a fix that is no edit of the stack, such as a command to run or a quota to ask for.
ELSEWHERE = object()


def _edited(config, edit):
    def decoded(text):
        return json.loads(text) if text.startswith(("{", "[")) and not is_opaque(text) else text

    tree = edit({key.removeprefix("gpufleet:"): decoded(v) for key, v in config.values.items()})
    values = {
        key if ":" in key else f"gpufleet:{key}": v if isinstance(v, str) else json.dumps(v)
        for key, v in tree.items()
    }
    return replace(config, values=values)


def _patched(old, patch):
    """Merges maps, replaces all else, and removes a key that is set to None."""
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    merged = old | {key: _patched(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if patch.get(key, True) is not None}


def keys(**patch):
    """Merges top-level keys into the stack."""
    return lambda config, _: _edited(config, lambda tree: _patched(tree, patch))


def pool(**patch):
    """Merges keys into the pool that the problem is about."""
    return lambda config, problem: keys(pools={problem.key.split(".")[1]: patch})(config, problem)


def both(first, second):
    return lambda config, problem: second(first(config, problem), problem)


def _place(parent, key):
    """Returns the map or list that holds a dotted key, and the key's name there."""
    names = range(len(parent)) if isinstance(parent, list) else parent
    # A name may have dots of its own, as a label's has, and an override may be in snake_case.
    spelling = {normalize_key(str(name)): name for name in names}
    found = max((name for name in spelling if is_under(key, name)), key=len)
    rest, child = key[len(found) + 1 :], parent[spelling[found]]
    return (
        _place(child, rest)
        if rest and isinstance(child, dict | list)
        else (parent, spelling[found])
    )


def _at_key(change):
    """Calls `change` with the place of the problem's key."""

    def follow(config, problem):
        def edit(tree):
            change(*_place(tree, normalize_key(re.sub(r"\[(\d+)\]", r".\1", problem.key))))
            return tree

        return _edited(config, edit)

    return follow


@_at_key
def remove_it(parent, name):
    del parent[name]


def rename_it(new_name):
    return _at_key(lambda parent, name: parent.update({new_name: parent.pop(name)}))


def set_it(value):
    return _at_key(lambda parent, name: parent.__setitem__(name, value))


def as_told(pattern, follow=set_it):
    """Follows with the YAML value that the pattern's group finds in the message itself."""
    return lambda config, problem: follow(yaml.safe_load(re.search(pattern, problem.message)[1]))(
        config, problem
    )


take_the_value = as_told(r"Did you mean (\S+)\?")
take_the_advice = as_told(r"Use (\S+?)\.?( |$)")
take_the_name = as_told(r"Did you mean (\S+)\?", rename_it)


def paste(config, problem):
    """Merges the problem's lines under `config:`."""
    lines = yaml.safe_load("\n".join(problem.lines))
    return keys(**{key.removeprefix("gpufleet:"): v for key, v in lines.items()})(config, problem)
