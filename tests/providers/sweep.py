"""Changes each input in a provider's schema in turn, to learn which of them replace a resource."""

import copy
import json
import re

from gpufleet.merging import is_under

TEXT = "x"
# By a word in its name, a value for a string that must have a certain form.
FORMS = {"cidr": "10.99.0.0/20", "arn": "arn:aws:iam::123456789012:role/x"}


def _sample(name, kind, old=None):
    if kind == "bool":
        return not old
    if kind == "number":
        return (old or 1) + 1
    if kind == "string":
        return next((text for word, text in FORMS.items() if word in name), TEXT)
    return {"key": TEXT} if kind[0] == "map" else [_sample(name, kind[1])]


def _inputs(block, path=()):
    for name, attribute in block.get("attributes", {}).items():
        if name != "id" and (attribute.get("optional") or attribute.get("required")):
            yield (*path, name)
    for name, nested in block.get("block_types", {}).items():
        if name != "timeouts":
            yield from _inputs(nested["block"], (*path, name))


def _required(block):
    attributes, blocks = block.get("attributes", {}).items(), block.get("block_types", {}).items()
    values = {
        name: _sample(name, found["type"]) for name, found in attributes if found.get("required")
    }
    return values | {name: [_required(b["block"])] for name, b in blocks if b.get("min_items")}


def _with_another_value(body, block, path):
    node = body = copy.deepcopy(body)
    for name in path[:-1]:
        block = block["block_types"][name]["block"]
        node[name] = node.get(name) or [_required(block)]
        node = node[name][0]
    node[path[-1]] = _sample(path[-1], block["attributes"][path[-1]]["type"], node.get(path[-1]))
    return body


def _mended(body, error):
    """Returns the body with a value that the error lists as allowed, or None."""
    listed = re.search(r"(\w+)(?:\.\d+)? to be one of \[.*\"(\w[^\"]*)\".*\], got x", error)
    if not listed:
        return None
    text = json.dumps(body)
    mended = re.sub(rf'("{listed[1]}": \[?)"{TEXT}"', rf'\1"{listed[2]}"', text)
    return json.loads(mended) if mended != text else None


def sweep(account, skipped):
    """Returns, by address and input, whether a change replaces the resource.

    `skipped` gives the addresses, each with the inputs to leave alone. An input for which no valid
    value is found is left out too.
    """
    trials = {}
    for address, paths in skipped.items():
        block = account.block(address)
        for path in _inputs(block):
            if not is_under(dotted := ".".join(path), *paths):
                body = _with_another_value(account.bodies[address], block, path)
                trials[f"{address}--{len(trials)}"] = address, dotted, body
    unchecked = set(trials)
    while unchecked:
        errors = account.tofu.validate(account.bodies | {n: trials[n][2] for n in unchecked})
        for name, error in errors.items():
            address, path, body = trials.pop(name)
            if mended := _mended(body, error):
                trials[name] = address, path, mended
        unchecked = errors.keys() & trials.keys()
    # Each resource alone, as a copy of each pool for each input of the cluster would take minutes.
    results = account.tofu.try_out(account.bodies, [{a: body} for a, _, body in trials.values()])
    found = {address: {} for address in skipped}
    for (address, path, _), (errors, changes) in zip(trials.values(), results, strict=True):
        if address in changes and not errors:
            found[address][path] = "delete" in changes[address].actions
    return found
