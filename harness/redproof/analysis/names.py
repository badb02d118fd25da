"""Which of a name's definitions a use of it can see."""

from redproof.analysis.syntax import Name, Node, Statement


def bound_to(name: Name) -> list[Node]:
    for scope in name.scope.outwards():
        bindings = scope.bindings.get(name.name)
        if bindings and (scope.kind != "class" or scope is name.scope):
            reaching = _reaching(name, bindings) if scope is name.scope.function else []
            return reaching or [node for node, _ in bindings]
    return []


def _reaching(use: Name, bindings: list[tuple[Node, Statement | None]]) -> list[Node]:
    """The earlier definitions, back to the last one that is on every path to the use."""
    found: list[Node] = []
    certain: Statement | None = None
    for node, statement in reversed(bindings):
        if certain and statement is not certain:
            break
        if statement is None or statement.end <= use.start:
            found.append(node)
            if statement and (
                statement.block.owner is None or use.start < statement.block.statements[-1].end
            ):
                certain = statement
    return found[::-1]
