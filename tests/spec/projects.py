"""Projects laid out in the ways that Pulumi takes. Each has the stack dev, in us-east-1."""

import json

PROJECT = "name: mine\nruntime: python\n"
SETTINGS = {
    "aws:region": "us-east-1",
    "gpufleet:cloud": "eks",
    "gpufleet:cluster": {"name": "theirs", "create": False},
    "gpufleet:pools": {"work": {"machine": "g6.xlarge"}},
}
STACK = "config:\n" + "".join(f"  {key}: {json.dumps(v)}\n" for key, v in SETTINGS.items())
DECOY = STACK.replace("us-east-1", "eu-west-1")
PLAIN = {"Pulumi.yaml": PROJECT, "Pulumi.dev.yaml": STACK}

LAYOUTS = {
    "stack-config-dir": {
        "Pulumi.yaml": PROJECT + "stackConfigDir: config/stacks\n",
        "config/stacks/Pulumi.dev.yaml": STACK,
        "Pulumi.dev.yaml": DECOY,
    },
    "config-as-a-folder": {
        "Pulumi.yaml": PROJECT + "config: ../c\n",
        "../c/Pulumi.dev.yaml": STACK,
    },
    "json": {
        "Pulumi.json": json.dumps({"name": "mine", "runtime": "python"}),
        "Pulumi.dev.json": json.dumps({"config": SETTINGS}, indent="\t"),
        "Pulumi.yaml": PROJECT,
        "Pulumi.dev.yaml": DECOY,
    },
    "yml": {"Pulumi.yml": PROJECT, "Pulumi.dev.yml": STACK, "Pulumi.dev.yaml": DECOY},
    "trailing-dashes": PLAIN | {"Pulumi.dev.yaml": f"# é\n---\n{STACK}---\n# the end\n"},
    "three-part-keys": PLAIN
    | {"Pulumi.dev.yaml": STACK.replace("aws:", "aws:config:").replace("fleet:", "fleet:config:")},
    "stray-file": PLAIN | {"dev": "notes"},
    "paths-in-the-project": {
        "Pulumi.yaml": PROJECT
        + "config: {gpufleet:cluster.create: false, gpufleet:cluster.name: x}",
        "Pulumi.dev.yaml": STACK.replace(', "create": false', ""),
    },
}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def sized(padding):
    """A stack with text that the engine escapes, and with `padding` more bytes."""
    note = json.dumps({"text": 'é <&> "quoted"\n', "padding": "x" * padding}, ensure_ascii=False)
    return f"{STACK}  notes: {note}\n"


def decoded(values):
    return {key: json.loads(v) if v.startswith(("{", "[")) else v for key, v in values.items()}
