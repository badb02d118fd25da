"""Any call that an edit makes a difference to is among those that it is said to affect."""

import ast
import random
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from redproof.execute.runners.pytest.reach import SourceMap
from redproof.model import Edit

INPUTS = range(6)
SIMPLE = ["out.append({n})", "out.append(1 // (x - {x}))", "y: int", "pass", "return {n}", "global g"]
COMPOUND = [
    ["if x == {x}:"],
    ["if x < {x}:", "elif x % 2:", "else:"],
    ["try:", "except ZeroDivisionError:"],
    ["try:", "except KeyError:", "else:"],
    ["with refusing(x == {x}):"],
    ["for _ in range(x % 2):", "else:"],
]
OPENINGS = ["if x:", "elif x:", "else:", "finally:", "except Exception:"]


class Refusing:
    """Fails on the way out, as a commit can."""

    def __init__(self, fails):
        self.fails = fails

    def __enter__(self):
        pass

    def __exit__(self, *error):
        assert not self.fails


def block(chance, depth):
    indent = "    " * depth
    for _ in range(chance.randint(1, 3)):
        is_compound = depth < 3 and chance.random() < 0.5
        for line in chance.choice(COMPOUND) if is_compound else [chance.choice(SIMPLE)]:
            yield indent + line.format(x=chance.choice(INPUTS), n=chance.randrange(100))
            yield from block(chance, depth + 1) if is_compound else ()


def rewritings(line):
    statement = line.lstrip()
    indent = line.removesuffix(statement)
    yield from (f"    {line}", line.removeprefix("    "), f"{indent}out.append(-1)")
    yield from (f"{indent}{opening}" for opening in OPENINGS)
    yield from (f"{indent}{opening}\n    {line}" for opening in OPENINGS)
    yield from (f"{indent}out.append(-1)\n{other}" for other in (line, line.removeprefix("    ")))


def shared(one, other):
    return max(length for length in range(len(one) + 1) if other.startswith(one[:length]))


def smallest_edit(start, old, new):
    head = shared(old, new)
    tail = shared(old[head:][::-1], new[head:][::-1])
    return Edit("f.py", start + head, start + len(old) - tail, new[head : len(new) - tail])


def call(code, x, lines):
    def note(frame, event, arg):
        lines.update([frame.f_lineno] if frame.f_code.co_filename == "f.py" and event == "line" else [])
        return note

    names, out, earlier = {"refusing": Refusing}, [], sys.gettrace()
    exec(code, names)
    sys.settrace(note)
    try:
        return names["f"](x, out), out
    except Exception as error:
        return type(error), out
    finally:
        sys.settrace(earlier)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.filterwarnings("ignore:'return' in a 'finally' block")
def test_no_affected_call_is_left_out(seed):
    lines = ["def f(x, out):", *block(random.Random(seed), 1)]
    text = "\n".join(lines) + "\n"
    source = SourceMap("f.py", text.encode())
    run = {x: set() for x in INPUTS}
    usual = {x: call(compile(text, "f.py", "exec"), x, run[x]) for x in INPUTS}
    survey = SimpleNamespace(
        running=lambda _, first, last: sum(1 << x for x in INPUTS if any(first <= n <= last for n in run[x]))
    )
    for number, line in enumerate(lines[1:], 2):
        for rewritten in rewritings(line):
            edit = smallest_edit(source.start_of(number), line, rewritten)
            with suppress(SyntaxError):
                code = compile(ast.parse(text[: edit.start] + edit.text + text[edit.end :]), "f.py", "exec")
                if not (reach := source.reach(edit, survey)).function:
                    continue  # the file is imported anew, for all of its tests
                differing = sum(1 << x for x in INPUTS if call(code, x, set()) != usual[x])
                assert not differing & ~reach.affected, f"{text}\n{number}: {rewritten}"
