"""A plan, and its changes, as text, JSON and Markdown."""

from gpufleet.cli.report.document import as_json, refusal_as_json
from gpufleet.cli.report.markdown import as_markdown, refusal_as_markdown
from gpufleet.cli.report.text import as_lines, as_text

__all__ = [
    "as_json",
    "as_lines",
    "as_markdown",
    "as_text",
    "refusal_as_json",
    "refusal_as_markdown",
]
