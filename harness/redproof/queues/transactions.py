"""Where an enqueue stands in relation to a database transaction."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from redproof.analysis.syntax import Call, Constant, Items, Member, Name, Node, Scope, Statement
from redproof.analysis.tracer import Tracer
from redproof.analysis.values import Frame, given
from redproof.analysis.walking import is_named, last_name, walk
from redproof.project.declarations import Declarations
from redproof.queues.enqueues import Enqueue
from redproof.queues.recovery import is_discarded

ON_COMMIT = ("on_commit", "afterCommit", "runOnTransactionCommit")

_OPENS = re.compile(r"atomic|begin|(in_|\$|with|start_)?[tT]ransaction")
_NOT_A_DATABASE = re.compile(r"sentry|apm|trac|redis|pipe|tqdm", re.IGNORECASE)
# Used as a context manager, a connection of these drivers commits on leaving.
_COMMITS_ON_EXIT = ("sqlite3", "psycopg2")
_WRITES = ("add", "add_all", "flush", "merge")
_CHANGES = re.compile(r"(^|_)a?(save|create|update|delete|add|insert|execute|flush|set|mark|move)(_|$)")
# A model's constructor counts.
_CREATES = re.compile(r"(^|_)a?(create|insert)|^add(_all)?$|^[A-Z][a-z]")
_ATOMIC_REQUESTS = re.compile(rb"""ATOMIC_REQUESTS["']?\]? *[:=]""")
_FLAG = re.compile(r"\(?(not |!)?\w+\)?")
_FURTHEST_CALLER = 2
# A name in more files, such as `save`, has too many namesakes to look through.
_MOST_FILES = 12


class Transactions:
    def __init__(self, tracer: Tracer, declarations: Declarations) -> None:
        self._tracer = tracer
        self._opening = declarations.transactions
        self._deferring = (*ON_COMMIT, *declarations.on_commit)

    def leading_to(
        self, enqueue: Enqueue, ends: Callable[[Call], object] = lambda call: False
    ) -> Iterator[Call]:
        """Its own calls, and then those of the nearest callers, as far as they run it at once."""
        for inner, call in pairwise((None, *reversed(enqueue.calls))):
            if not call or (inner and not self._is_chosen(inner, call)):
                return
            yield call
            if ends(call) or self.deferral(call):
                return
        calls = [enqueue.call]
        for _ in range(_FURTHEST_CALLER):
            going_on = (each for each in calls if not ends(each) and not self.deferral(each))
            callers = (
                call
                for each in going_on
                for call in self._callers(each.scope.function)
                if self._is_chosen(each, call)
            )
            calls = list(dict.fromkeys(callers))
            yield from calls

    def inside_transactions(self, enqueue: Enqueue) -> Iterator[tuple[Call, Node]]:
        """On each way to the enqueue, the innermost call inside a transaction, with what shows that."""
        way: list[Call] = []
        for call in self.leading_to(
            enqueue, lambda each: self._open_around(each) or self._is_committed(each)
        ):
            way.append(call)
            sign = self._open_around(call)
            # A decorator is often put on a whole view or task, whether or not it writes.
            is_idle = sign in call.scope.function.decorators and not any(
                _follows_a_write(each) for each in way if each is call or not self._open_around(each)
            )
            if sign and not is_idle and not self._is_committed(call):
                yield call, sign

    def is_in_a_plain_view(self, call: Call) -> bool:
        """Django opens no transaction there, so what waits for a commit runs at once."""
        function = call.scope.function
        is_view = any(each.name == "request" for each in function.parameters[:2]) and not self._callers(
            function
        )
        settings = self._tracer.program.files_with("ATOMIC_REQUESTS")
        is_wrapped = "admin" in call.file.path or any(_ATOMIC_REQUESTS.search(each.code) for each in settings)
        decorators = (each.text for scope in function.outwards() for each in scope.decorators)
        return is_view and not (
            is_wrapped or self._open_around(call) or any("atomic" in each for each in decorators)
        )

    def follows_a_creation(self, enqueue: Enqueue, call: Call) -> bool:
        """Of a row, in the function of the enqueue or of this call to it."""
        earlier = (
            each for last in (enqueue.call, call) for each in last.scope.calls if each.end <= last.start
        )
        return any(_CREATES.search(each.name) or "INSERT" in each.text for each in earlier)

    def deferral(self, call: Call) -> Call | None:
        """The call that puts this one off until the commit."""
        function = call.scope.function
        for scope in call.scope.outwards():
            for each in scope.calls:
                callback = each.arguments[0] if each.arguments and is_named(each, self._deferring) else None
                if callback and (callback.holds(call) or self._is(callback, function)):
                    return each
        return None

    def _open_around(self, call: Call) -> Node | None:
        """What shows that a transaction is open at the call: its opening, or its commit further down."""
        function = call.scope.function
        if not call.statement or self.deferral(call):
            return None
        blocks = (self.opener(each.block.owner) for each in call.statement.outwards() if each.block.owner)
        decorators = (each for each in function.decorators if self._opens(each))
        runners = (each.callee for each in function.scope.calls if function in each.arguments)
        callbacks = (each for each in runners if self._opens(each))
        return next(filter(None, (*blocks, *decorators, *callbacks, self._pending_commit(call))), None)

    def opener(self, statement: Statement) -> Node | None:
        """For a statement whose block is a transaction."""
        managers = (
            statement.value.items if statement.kind == "with" and isinstance(statement.value, Items) else ()
        )
        return next((each for each in managers if self._opens(each) or self._is_connection(each)), None)

    def commit_before(self, statement: Statement) -> Statement | None:
        """The transaction or the commit that the statement follows, with no more than calls between them."""
        commits = self._commits(statement.scope, statement.scope.start, statement.start)
        siblings = statement.block.statements
        earlier = siblings[: siblings.index(statement)][::-1]
        if earlier and self.opener(earlier[0]):
            return earlier[0]
        for each in earlier:
            if each.kind != "expression":
                return None
            if any(call.statement is each for call in commits):
                return each
        return None

    def follows_a_commit(self, call: Call) -> bool:
        """It stands after a transaction or a commit, however far, with none still open around it."""
        statements = call.statement.outwards() if call.statement else ()
        earlier = (each for own in statements for each in own.block.statements if each.end <= own.start)
        return not self._open_around(call) and (self._is_committed(call) or any(map(self.opener, earlier)))

    def waits_by_itself(self, enqueue: Enqueue) -> bool:
        """The library, or the project's override of its call, takes care of the transaction."""
        if enqueue.profile.transactional or enqueue.producer.call.name.endswith("on_commit"):
            return True
        decorators = (
            each for task in enqueue.task if isinstance(task.node, Scope) for each in task.node.decorators
        )
        methods = (name for shape in enqueue.profile.calls for name in shape.methods)
        overrides = (each for name in methods for each in self._tracer.kinds.methods(name))
        return any("on_commit" in each.text for each in (*decorators, *overrides))

    def _is_chosen(self, call: Call, caller: Call) -> bool:
        """Where a condition decides between this call and a wait for the commit, the caller's flag must."""
        function = call.scope.function
        waits = [each for each in function.calls if is_named(each, self._deferring)]
        for choice in (each for each in function.conditions if each.start < call.start) if waits else ():
            if (wait := next(filter(choice.holds, waits), None)) and choice.value:
                flag = _FLAG.fullmatch(choice.value.text)
                names = [each for each in walk(choice.value) if isinstance(each, Name)] if flag else []
                values = given(
                    value
                    for each in names
                    for value in self._tracer.resolve(each, Frame(function, caller, None))
                )
                waits_if = any(each.holds(wait) for each in choice.blocks[0].statements) != bool(
                    flag and flag[1]
                )
                return bool(values) and all(
                    isinstance(each.node, Constant) and bool(each.node.value) != waits_if for each in values
                )
        return True

    def _callers(self, function: Scope) -> list[Call]:
        is_rare = len(self._tracer.program.paths_with(function.name)) <= _MOST_FILES
        return self._tracer.kinds.callers(function) if function.kind == "function" and is_rare else []

    def _is_committed(self, call: Call) -> bool:
        """Earlier in its function, or by a function of the same file that is called there."""
        earlier = {each.name for each in call.scope.calls if each.end <= call.start}
        helpers = (scope for scope in call.file.scopes if scope.name in earlier and scope.kind == "function")
        return "commit" in earlier or any(".commit()" in scope.text for scope in helpers)

    def _is(self, callback: Node, function: Scope) -> bool:
        inner = callback.arguments[0] if isinstance(callback, Call) and callback.arguments else callback
        return isinstance(inner, Name) and any(each.node is function for each in self._tracer.resolve(inner))

    def _opens(self, node: Node) -> bool:
        callee = node.callee if isinstance(node, Call) else node
        is_usual = _OPENS.fullmatch(last_name(node)) and not _NOT_A_DATABASE.search(callee.text)
        return bool(is_usual) or is_named(callee, self._opening)

    def _is_connection(self, node: Node) -> bool:
        origins = self._tracer.kinds.externals(node) if isinstance(node, Name | Member) else []
        return any(each.module in _COMMITS_ON_EXIT and "onnect" in each.name for each in origins)

    def _commits(self, scope: Scope, start: int, end: int) -> list[Call]:
        return [each for each in scope.calls if each.name == "commit" and start <= each.start < end]

    def _pending_commit(self, call: Call) -> Call | None:
        """Of a session that was given a row which the job names."""
        names = {each.name for each in walk(call) if isinstance(each, Name)}
        for commit in self._commits(call.scope, call.end, call.scope.end):
            session = commit.callee.text.removesuffix("commit")
            writes = (
                each
                for each in call.scope.calls
                if each.end <= call.start and each.name in _WRITES and each.callee.text == session + each.name
            )
            if is_discarded(commit) and any(
                last_name(row) in names for each in writes for row in each.arguments
            ):
                return commit
        return None


def _follows_a_write(call: Call) -> bool:
    return any(each.end <= call.start and _CHANGES.search(each.name) for each in call.scope.calls)
