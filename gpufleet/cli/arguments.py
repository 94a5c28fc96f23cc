"""Arguments that several commands take."""

import argparse


def add_stack(parser: argparse.ArgumentParser) -> None:
    """Adds STACK. Where it is left out, the command gets the name of the default stack."""
    text = "a stack's name, or its file; default: the one that Pulumi has selected, or the only one"
    parser.add_argument("stack", metavar="STACK", nargs="?", help=text)


def positive_number(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError("must be above 0")
    return float(text)
