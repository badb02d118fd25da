"""Names a site by what it does, so that its neighbours can come and go."""

from typing import NamedTuple

from redproof.analysis.syntax import Node, Scope
from redproof.model import address


class Site(NamedTuple):
    node: Node
    # Tells it from the others in its function. A function as a whole needs none.
    name: str = ""

    @property
    def function(self) -> str:
        return (self.node if isinstance(self.node, Scope) else self.node.scope).qualified

    @property
    def address(self) -> str:
        return address(self.node.file.path, self.function, self.name)
