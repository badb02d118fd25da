"""Makes up small projects in which a shortcut could go wrong, from a seed.

A project keeps numbers in *stores*. An *action* gets a number from a *source* and puts it in a store, and a
test reaches an action or a check by some *caller*. Each part brings the mutants that can be made of it.
"""

import random
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

PARTS = tomllib.loads(Path(__file__).with_name("parts.toml").read_text())
STORES, SOURCES, CALLERS = (PARTS[name] for name in ("stores", "sources", "callers"))
OPTIONS = [
    "-p pytest_rerunfailures --reruns 1",
    "-p pytest_timeout --timeout 20",
    "-p xdist.plugin -n 0",
    "-p pytest_asyncio.plugin",
    "-p pytest_cov --cov app",
    "--import-mode importlib",
    "-W error::DeprecationWarning",
    "-x",
]
TEST_HEAD = "import concurrent.futures, subprocess, sys, unittest\nimport pytest\nimport app\n"
TEST_HEAD += "pool = concurrent.futures.ThreadPoolExecutor(1)"

UNFORKABLE = """
import pytest, socket
@pytest.fixture(scope="session", autouse=True)
def connection():
    with socket.socket() as opened:
        yield opened
"""


@dataclass
class Project:
    files: dict[str, str] = field(default_factory=dict)
    # As `engine.trying.audit` takes them.
    changes: list[tuple] = field(default_factory=list)
    # Whether the shortcuts for slow suites are to be forced on.
    is_slow: bool = False


def generated(seed, mutants=4):
    chance = random.Random(seed)
    app, late, changes = ["import functools, os, pathlib, subprocess"], [], []
    stores = range(chance.randint(1, 3))
    for n in stores:
        opening, putting, getting = (
            part.format(n=n) for part in chance.choice(list(STORES.values())).values()
        )
        kind, two = chance.choice(list(SOURCES)), f"{n + 2} - {n}"
        app += [opening, f"def put{n}(value):\n    {putting}", f"def get{n}():\n    return {getting}"]
        app += [SOURCES[kind].format(n=n, two=two), f"def act{n}():\n    put{n}(source{n}())"]
        app += [f"def is_sound{n}():\n    strict{n} = True\n    return not strict{n} or get{n}() <= 2"]
        app += [f"def risk{n}(divisor):\n    result{n} = 1 / divisor"]
        late += [f"VALUE{n} = {two}"] * (kind == "lazy-import")
        path, trying = (
            "late.py" if kind == "lazy-import" else "app.py",
            f"try:\n        result{n} = 1 / divisor\n",
        )
        changes += [
            (path, two, "3"),
            (path, two, "1"),
            (path, two, ("3", chance.choice(["1", "2"]))),
            (f"put{n}(source{n}())", ("pass", f"put{n}(source{n}() + 0)")),
            (
                f"strict{n} = True",
                chance.choice([f"strict{n} = False", (f"strict{n} = False", f"strict{n} = 1")]),
            ),
            (
                f"result{n} = 1 / divisor",
                tuple(f"{trying}    except Exception:\n        {end}" for end in ("pass", "raise")),
            ),
        ]
    modules = [[TEST_HEAD], [TEST_HEAD]]
    calls = list(_calls(chance, stores))
    for t, call in enumerate(calls):
        modules[2 * t // len(calls)].append(chance.choice(list(CALLERS.values())).format(t=t, call=call))
    options = chance.choice(OPTIONS) if chance.random() < 0.25 else ""
    files = {"app.py": app, "late.py": late, "test_a.py": modules[0], "test_b.py": modules[1]}
    files["pytest.ini"] = [f"[pytest]\npythonpath = .\naddopts = {options}"]
    texts = {path: "\n".join(parts) + "\n" for path, parts in files.items()}
    chosen, is_slow = chance.sample(changes, mutants), chance.random() < 0.7
    return Project(texts | {"conftest.py": UNFORKABLE * (chance.random() < 0.3)}, chosen, is_slow)


def _calls(chance, stores):
    """Each passes in this order. Some pass only in it."""
    held = dict.fromkeys(stores, 0)
    for _ in range(chance.randint(4, 10)):
        n = chance.choice(stores)
        choices = {
            f"app.act{n}()": 6,
            f"app.put{n}(0)": 1,
            f"app.source{n}()": 2,
            f"assert app.is_sound{n}()": 4,
            f"assert app.get{n}() == {held[n]}": 2,
            f"assert app.get{n}() <= 2": 2,
            f"assert app.source{n}() <= 2 + app.get{n}()": 2,
            f"app.risk{n}(1)": 1,
            f"pytest.raises(ZeroDivisionError, app.risk{n}, 0)": 1,
            "assert 'pass' not in open('app.py').read()": 0.5,
        }
        (call,) = chance.choices(list(choices), list(choices.values()))
        held[n] = 2 if ".act" in call else 0 if ".put" in call else held[n]
        yield call
