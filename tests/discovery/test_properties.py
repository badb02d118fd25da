"""On generated code, every mutant and twin compiles, and means nothing new outside its edits."""

import ast
import random
import textwrap

import pytest

from discovery.helpers import applied, found

IDS = [
    'f"a-{n}"',
    "f'é-{n!r:>{width}}-{uuid4().hex}'",
    'f"""a_{n}\n-{time.time():.0f}"""',
    '("a"  # it\'s - here\n  f"-{n}")',
    'r"a\\-" + str((n))',
    '"%s-%d" % (n, time.time())',
    '"{{}}-{0}-{x}".format(n, x=uuid4())',
    '"-".join(str(p) for p in ("a", n))',
    "build('a', n, uuid4())",
    "f\"x{build('a', n)}\"",
    'f"{build(n, uuid4())}"',
    "(n or uuid4().hex)",
    "n.key if n else None",
    "(n + 'x').replace(':', '-')",
    "(await n.key())",
    "PREFIX + n",
]
CALLS = [
    "rq_queue.enqueue('t', n, job_id=ID, unique=True)",
    "rq_queue.enqueue(\n  't', '''one\n        two''',\n job_id=ID,  # )\n retry=rq.Retry(max=2)\n)",
    "await pool.enqueue_job('t', _job_id=ID)",
    "await pool.enqueue_job('t', (n))",
    "await pool.enqueue_job('t', (n),  # a, b\n)",
    "await pool.enqueue_job(x for x in n)",
    "await (pool.enqueue_job('t', *n))",
    "await submit('t', _job_id=ID)",
    "await submit('t', user_id=n.id)",
    "await node.add('t', {}, {'jobId': ID, 'attempts': 2, 'removeOnFail': True})",
    "await node.add('t', {'n': n}, {**n.options,})",
    "await node.add('t', n, dict(delay=1))",
    "await node.add('t', n, opts={})",
    "await node.add('t', \\\n n)",
]
STATEMENTS = [
    "CALL",
    "job = CALL  # é",
    "n = 1; CALL; n = 2",
    "CALL;",
    "if n: CALL",
    "if n: \\\n  CALL",
    "if n: pass\nelse: n = 1; CALL",
    "if n: pass\nelif CALL:\n    '''text\n  kept'''\n\n    # note\nelse:\n    pass",
    "for _ in [CALL for _ in n]: pass",
    "with (CALL) as job:\n    def inner():\n        return b'''a\n            b'''",
    "assert CALL, 'no'",
    "try: CALL\nexcept OSError as error: raise ValueError(\n  n) from error",
    "try:\n    CALL\nexcept Exception:\n    if n: n = 1; raise\n    raise; n = 2\nfinally:\n    CALL",
    "try: int(n)\nexcept* OSError: raise",
    "match n:\n    case 1: CALL",
    "key = 'k-1'\nif n: await node.remove(key)\nawait node.add('t', n, {'jobId': key})",
]
HEAD = """import arq, logging, rq, time
from uuid import uuid4
from vendor import node
PREFIX = "p-"
rq_queue = rq.Queue()
def build(*parts):
    return "-".join([str(part).replace(":", "_") for part in parts])
async def submit(task, **options): return await pool.enqueue_job(task, **options)
"""
BUILT_IN = {"__import__", "__name__", "Exception", "bytes", "str", "object"}
SETTINGS = '[[queues]]\ncall = "vendor.node.add"\ncontract = "bullmq-node"'


def program(chance):
    functions = []
    for index in range(6):
        body = "\n".join(chance.choices(STATEMENTS, k=2))
        body = textwrap.indent(body, "    ").replace("    ", chance.choice(["\t", "  ", "    "]))
        while "CALL" in body:
            body = body.replace("CALL", chance.choice(CALLS).replace("ID", chance.choice(IDS)), 1)
        functions.append(f"async def send{index}(pool, n, width){chance.choice(['', ' -> bool'])}:\n{body}\n")
    text = (HEAD + "".join(functions)).replace("\n", chance.choice(["\n", "\r\n"]))
    return text.encode(chance.choice(["utf-8", "utf-8-sig"]))


def outline(stored):
    """Each top-level statement, the names that are read, and the constants."""
    tree = ast.parse(stored)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    constants = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    return [ast.dump(node) for node in tree.body], names, constants


@pytest.mark.parametrize("seed", range(8))
def test_mutants_compile_and_change_only_what_they_edit(tmp_path, seed):
    stored = program(random.Random(seed))
    statements, names, constants = outline(stored)

    mutants = found(tmp_path, {"app.py": stored, "redproof.toml": SETTINGS}).mutants

    assert len({each.id for each in mutants}) == len(mutants) > 10
    for mutant in mutants:
        assert mutant.edits != mutant.twin
        for edits in filter(None, (mutant.edits, mutant.twin)):
            new_statements, new_names, new_constants = outline(applied(tmp_path, edits)["app.py"])
            changed = sum(old != new for old, new in zip(statements, new_statements, strict=True))
            assert 1 <= changed <= (2 if mutant.defect in ("masked-failure", "fixed-job-id") else 1)
            assert new_names - names <= BUILT_IN | {"logging", "stdlib_logging", "tag", "uuid4"}
            if mutant.defect.startswith("swallowed") and edits is mutant.twin:
                assert constants <= new_constants
