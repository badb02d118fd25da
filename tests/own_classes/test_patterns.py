import json
import random

import pytest

from redproof.discover import catalogue, discover
from redproof.discover.suppressions import suppress
from redproof.model.errors import UsageError
from redproof.project.sources import decode, edited
from support import redproof, write_project

UNLOCK = {"pattern": "with lock:\n    $$$BODY", "replacement": "$$$BODY"}
NO_TIMEOUT = {"pattern": "get($$$A, timeout=$T, $$$B)", "replacement": "get($$$A, $$$B)"}


def settings(**keys):
    keys = {"name": "ours", "story": "It broke.", "remedy": "Test it."} | keys
    lines = (f"{key} = {toml(value)}\n" for key, value in keys.items())
    return ("[[classes]]\n" + "".join(lines)).encode()


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


def found(root, code, path="app.py", **keys):
    project = write_project(root, {"redproof.toml": settings(**keys), path: code})
    return suppress(project, discover(project, ["ours"]))


def mutated(root, code, path="app.py", **keys):
    mutants = found(root, code, path, **keys).mutants
    return [edited(decode(path, (root / path).read_bytes()), each.edits) for each in mutants]


@pytest.mark.parametrize(
    ("pattern", "replacement", "before", "after"),
    [
        (*NO_TIMEOUT.values(), "get(url, timeout=1)", "get(url)"),
        (*NO_TIMEOUT.values(), "get(timeout=1)", "get()"),
        (*NO_TIMEOUT.values(), "get(timeout=1, a=2)", "get(a=2)"),
        (*NO_TIMEOUT.values(), "get(u, v, timeout=1, a=2,)", "get(u, v, a=2)"),
        (*NO_TIMEOUT.values(), "get(\n    u,  # why\n    timeout=1,\n)", "get(u)"),
        ("check($C)", "not $C", "check(a or b)", "not (a or b)"),
        ("check($C)", "$C.ok", "check(a + b)", "(a + b).ok"),
        ("check($C)", "$C", "x = 2 * check(a + b)", "x = 2 * (a + b)"),
        ("check($C)", "$C + 1", "x = check(a).real", "x = (a + 1).real"),
        ("check($C)", "$C", "x = check(a\n  + b)", "x = (a\n  + b)"),
        ("check($C)", "$C", "x = check(a\n  .b())", "x = (a\n  .b())"),
        ("check($C)", "", "if a:\n    check(a)", "if a:\n    pass"),
        ("check($C)", "$C", "x = f'é{check(a)}'", "x = f'é{a}'"),
        ("check($C)", "print('$C')", "check(a)", "print('a')"),
        (
            *UNLOCK.values(),
            'def f():\n  with lock:\n    # why\n    a = """\n    text"""\n\n    if a:\n      b()\n  c()',
            'def f():\n  # why\n  a = """\n    text"""\n\n  if a:\n    b()\n  c()',
        ),
        (
            "send($$$A)",
            "try:\n    send($$$A)\nexcept OSError:\n    pass",
            "def f():\n\tsend(\n\t\t1,\n\t\t2)",
            "def f():\n\ttry:\n\t\tsend(1,\n\t\t2)\n\texcept OSError:\n\t\tpass",
        ),
        (
            "with lock:\n    $$$BODY",
            "if True:\n    with lock:\n        $$$BODY",
            "with lock:\n  a()\n  b()",
            "if True:\n    with lock:\n        a()\n        b()",
        ),
        (
            {"pattern": {"context": "f(verify=$V)", "selector": "keyword_argument"}},
            "",
            "get(verify=True, a=1)",
            "get( a=1)",
        ),
    ],
)
def test_a_replacement_is_fitted_to_its_place(tmp_path, pattern, replacement, before, after):
    assert mutated(tmp_path, before.encode(), pattern=pattern, replacement=replacement) == [after.encode()]


@pytest.mark.parametrize("path", ["app.ts", "app.tsx", "app.mjs"])
@pytest.mark.parametrize(
    ("pattern", "replacement", "before", "after"),
    [
        ("await $DB.commit()", "$DB.commit()", "/* é😀 */ await db.commit();", "/* é😀 */ db.commit();"),
        ("check($C);", "", "if (a) check(a);\r\nb();", "if (a) ;\r\nb();"),
        ("check($C);", "a($C);\nb($C);", "if (a) check(1);", "if (a) { a(1);\nb(1); }"),
        ("check($C)", "!$C", "x = check(a && b);", "x = !(a && b);"),
        ("go({ $$$A, ms: $T, $$$B })", "go({ $$$A, $$$B })", "go({ a, ms: 1 });", "go({ a });"),
        (
            "if (ok) { $$$BODY }",
            "$$$BODY",
            "if (ok) {\r\n  a(`\r\n  x`);\r\n  b();\r\n}",
            "a(`\r\n  x`);\r\nb();",
        ),
    ],
)
def test_typescript_and_javascript(tmp_path, path, pattern, replacement, before, after):
    keys = {"pattern": pattern, "replacement": replacement}
    assert mutated(tmp_path, before.encode(), path, **keys) == [after.encode()]


@pytest.mark.parametrize("seed", range(25))
def test_how_a_file_is_saved_changes_nothing_else(tmp_path, seed):
    pick = random.Random(seed).choice
    head, encoding = pick([("", "utf-8"), ("", "utf-8-sig"), ("# coding: latin-1\n", "latin-1")])
    word = pick(["é", "ß\xa0\x85"] if head else ["é", "😀\u2028語"])
    newline, step, end = pick(["\n", "\r\n"]), pick(["\t", "  ", "    "]), pick(["", "\n"])

    def saved(body):
        text = f"{head}a = '{word}'\nclass A:\n>def f(self):\n{body}  # {word}{end}"
        return text.replace(">", step).replace("\n", newline).encode(encoding)

    before = saved(f">>with lock:\n>>>b = '{word}'\n>>>if b:\n>>>>c()")
    assert mutated(tmp_path, before, **UNLOCK) == [saved(f">>b = '{word}'\n>>if b:\n>>>c()")]
    (mutant,) = found(tmp_path, before, **UNLOCK).mutants
    assert (mutant.line, mutant.function) == (4 + bool(head), "A.f")


@pytest.mark.parametrize(
    ("code", "keys", "reason"),
    [
        ("x = check(1)", {"replacement": "pass"}, "its mutant does not compile"),
        ("check(1)", {"replacement": "return $C"}, "'return' outside function"),
        ("check(1)", {"replacement": "yaml.load($C)"}, "uses `yaml`, which is not defined"),
        ("check(1)", {"replacement": "$C", "twin": "await $C"}, "its twin does not compile"),
        ("check(1)", {"replacement": "check(1)"}, "changes nothing"),
        ("if a: check(1)", {"replacement": "print()\nprint($C)"}, "shares its line"),
        ("# coding: ascii\ncheck(1)", {"replacement": "'é'"}, "cannot be written in ascii"),
        ("type A = int\nx = check(1)", {"replacement": "pass"}, "its mutant does not compile"),
        ("x = check(1)", {"replacement": "throw $C", "path": "app.ts"}, "its mutant does not compile"),
    ],
)
def test_an_unfit_site_is_a_note(tmp_path, code, keys, reason):
    discovery = found(tmp_path, code, pattern="check($C)", **keys)
    assert not discovery.mutants
    left_out, idle = discovery.notes
    assert reason in left_out.message
    assert left_out.line == code.count("\n") + 1
    assert idle.message == "`ours` finds nothing to mutate"


def test_a_class_keeps_to_its_language(tmp_path):
    keys = {"pattern": "check($C)", "replacement": "$C"}
    assert not found(tmp_path, "check(1)", "app.ts", language="python", **keys).mutants
    assert found(tmp_path, "check(1)", "app.ts", language="typescript", **keys).mutants


def test_a_typescript_match_is_named_by_its_function(tmp_path):
    code = "\ufeffclass Shop {\r\n  pay(): void {\r\n    é(check(1));\r\n  }\r\n}\r\n"
    discovery = found(
        tmp_path, code.encode(), "app.ts", pattern="check($C)", replacement="$C", lint="check(1)"
    )
    assert [(each.line, each.function) for each in discovery.mutants] == [(3, "Shop.pay")]
    assert [(each.line, each.column) for each in discovery.findings] == [(3, 7)]


def test_ids_outlive_moved_lines_and_reformatting(tmp_path):
    before = "def f():\n    get(a, timeout=1)\n    get(b, timeout=1)\n"
    after = "def g():\n    get(timeout=2)\n\n" + before.replace("(a, ", "(\n        a,\n        ")
    old, new = ([each.id for each in found(tmp_path, code, **NO_TIMEOUT).mutants] for code in (before, after))
    assert new[1:] == old
    assert len(set(new)) == 3


def test_suppressions_cover_mutants_and_findings(tmp_path):
    code = "é = get(a, timeout=0)  # redproof: ignore[ours] a local socket\né = get(b, timeout=0)\n"
    discovery = found(tmp_path, code, lint="get($_, timeout=0)", **NO_TIMEOUT)
    assert [each.ignored for each in discovery.mutants] == ["a local socket", None]
    assert [(each.column, each.ignored) for each in discovery.findings] == [(5, "a local socket"), (5, None)]
    project = write_project(tmp_path, {})
    assert not suppress(project, discover(project, ["swallowed-error"])).notes


def test_a_class_that_does_not_gate_has_no_certain_findings(tmp_path):
    discovery = found(tmp_path, "get(timeout=0)", gate=False, lint="get(timeout=0)", **NO_TIMEOUT)
    assert [each.gated for each in discovery.classes] == [False]
    assert [each.certain for each in discovery.findings] == [False]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"pattern": "get($URL"}, "`pattern` does not parse"),
        ({"pattern": "get($url)"}, "metavariables in capitals"),
        ({"pattern": ""}, "`pattern` is refused by ast-grep: No AST root"),
        ({"pattern": "a()\nb()"}, "Multiple AST nodes"),
        ({"pattern": {"kind": "nonsense"}}, "Kind `nonsense` is invalid"),
        ({"pattern": {"patern": "a"}}, "patern"),
        ({"pattern": "a" * 10_001}, "longer than 10,000"),
        ({"lint": "def (:"}, "`lint` does not parse"),
        ({"replacement": "get($$$A"}, "`replacement` does not parse"),
        ({"replacement": "get($A)"}, "uses $A, which the pattern does not capture"),
        ({"twin": "get($TT)"}, "`twin` uses $TT, which the pattern does not capture; the nearest one is $T"),
        ({"twin": NO_TIMEOUT["replacement"]}, "must differ"),
        ({"name": "colon-job-id"}, "taken by a built-in class"),
        ({"name": "generic"}, "taken by a built-in class"),
        ({"name": "Our class"}, "lower-case words"),
        ({"replace": "x"}, "the nearest valid one is `replacement`"),
    ],
)
def test_a_wrong_class_is_refused(tmp_path, keys, message):
    with pytest.raises(UsageError) as raised:
        catalogue(write_project(tmp_path, {"redproof.toml": settings(**NO_TIMEOUT | keys), "app.py": ""}))
    assert message in str(raised.value)
    assert "backtrace" not in str(raised.value)


def test_a_name_used_twice_exits_2(tmp_path):
    write_project(tmp_path, {"redproof.toml": settings(**UNLOCK) * 2, "app.py": ""})
    done = redproof("list", tmp_path)
    assert done.returncode == 2
    assert "the name `ours` is taken" in done.stderr
