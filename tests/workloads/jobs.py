"""Looks at a printed Job."""

import yaml

from gpufleet.cli import main


def printed(capsys, *words):
    assert main(["workload", *words]) == 0, capsys.readouterr().err
    return list(yaml.safe_load_all(capsys.readouterr().out))


def pod_of(job):
    return job["spec"]["template"]["spec"]


def main_of(job):
    return pod_of(job)["containers"][0]


def variables_of(job):
    return {each["name"]: each["value"] for each in main_of(job)["env"] if "value" in each}
