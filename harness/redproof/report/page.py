"""The HTML report."""

from redproof.gate import Decision
from redproof.model import Results


def render(results: Results, decision: Decision, previous: Results | None = None) -> bytes:
    return b'<meta name="generator" content="redproof">'
