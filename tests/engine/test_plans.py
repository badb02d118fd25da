"""What the survey settles with no run, what runs first, and what the user is told meanwhile."""

import pytest

from engine.trying import Listener, as_in_a_slow_suite, audit, verdicts
from redproof.execute.plan import Rung
from support import read_results, redproof, write_project

APP = """
    def send(queue):
        queue.append(1)

    async def send_later(queue):
        await queue.put(1)

    def parse(text):
        try:
            return int(text)
        except ValueError:
            raise LookupError(text)

    def unused():
        return 1
"""
TESTS = """
    import app, asyncio, pytest
    def test_sends(): app.send([])
    def test_parses(): app.parse("1")
    def test_sends_later():
        async def main():
            queue = asyncio.Queue(1)
            await asyncio.gather(app.send_later(queue), app.send_later(queue), queue.get())
        asyncio.run(main())
"""


def handled(statement):
    opening = f"try:\n        {statement}\n    except Exception:\n        "
    return statement, (opening + "return", opening + "raise")


def test_code_that_never_ran_a_handler_never_entered_and_a_call_that_never_raised_need_no_run(
    tmp_path, trials
):
    changes = (
        ("return 1", "return 2"),
        ("raise LookupError(text)", ("return", "raise")),
        handled("queue.append(1)"),
        handled("await queue.put(1)"),
    )
    results = audit(tmp_path, {"app.py": APP, "test_app.py": TESTS}, *changes)
    assert [mutant.verdict for mutant in results.mutants] == ["unreached", "missed", "missed", "missed"]
    assert results.mutants[2].green == ("test_app.py::test_sends",)
    assert trials == []


@pytest.mark.parametrize(
    ("statement", "call"),
    [("queue.append(1)", "app.send(None)"), ("await queue.put(1)", "asyncio.run(app.send_later(None))")],
)
def test_a_new_handler_is_run_with_the_tests_in_which_its_call_raised(
    tmp_path, monkeypatch, trials, statement, call
):
    as_in_a_slow_suite(monkeypatch)
    tests = TESTS + f"    def test_fails():\n        with pytest.raises(AttributeError): {call}\n"
    assert verdicts(tmp_path, {"app.py": APP, "test_app.py": tests}, handled(statement)) == ["caught"]
    assert trials[0].tests == ("test_app.py::test_fails",)


def test_a_new_handler_whose_call_is_changed_too_is_run(tmp_path):
    old, (swallowing, raising) = handled("queue.append(1)")
    tests = "import app\ndef test_sends():\n    app.send(queue := [])\n    assert queue == [1]\n"
    change = old, (swallowing.replace("(1)", "(2)"), raising)
    assert verdicts(tmp_path, {"app.py": APP, "test_app.py": tests}, change) == ["caught"]


def test_a_test_that_scans_the_sources_costs_unreached_mutants_one_whole_run_in_all(tmp_path, trials):
    tests = TESTS + "    def test_style(): assert 'print' not in open('app.py').read()\n"
    changes = (
        ("return 1", "print()\n    return 1"),
        ("return 1", "pass\n    return 2"),
        ("Error(text)", "Error()"),
    )
    assert verdicts(tmp_path, {"app.py": APP, "test_app.py": tests}, *changes) == [
        "caught",
        "unreached",
        "unreached",
    ]
    assert {trial.rung for trial in trials} == {Rung.WARM}
    assert [trial.tests for trial in trials if trial.tests != ("test_app.py::test_style",)] == [None]


def test_the_test_that_caught_a_neighbour_goes_first(tmp_path, trials):
    app = "LIMIT = 1\nOTHER = 2\n"
    tests = "import app\n" + "".join(f"def test_{each}(): pass\n" for each in range(20))
    tests += "def test_limit(): assert app.LIMIT == 1\n"
    changes = [("= 1", f"= {each}") for each in (5, 6)]
    assert verdicts(tmp_path, {"app.py": app, "test_app.py": tests}, changes[0], use_cache=True) == ["caught"]
    trials.clear()
    assert verdicts(tmp_path, {"app.py": app + "\n"}, *changes, use_cache=True, jobs=1) == ["caught"] * 2
    assert {trial.tests[0] for trial in trials} == {"test_app.py::test_limit"}


def test_the_estimate_comes_before_the_first_mutant_and_falls_to_nothing(tmp_path):
    tests = "import app, time\ndef test_unused():\n    time.sleep(0.2)\n    app.unused()\n"
    listener, changes = Listener(), [("return 1", ("return 2", "return 3"))] * 4
    audit(tmp_path, {"app.py": APP, "test_app.py": tests}, *changes, progress=listener)
    assert len(listener.estimates) == 5
    assert listener.estimates[0] >= 0.2
    assert listener.estimates[-1] == pytest.approx(0, abs=0.01)


def test_gated_mutants_are_run_first(tmp_path):
    app = """
        from rq import Queue
        def parse(text):
            try:
                return int(text)
            except ValueError:
                raise LookupError(text)
        def send(queue: Queue, order):
            queue.enqueue("receipt", job_id=f"receipt-{order}")
    """
    tests = f"""
        import app, contextlib, unittest.mock
        def test_all():
            with contextlib.suppress(LookupError): app.parse("x")
            app.send(queue := unittest.mock.Mock(), 1)
            with open({str(tmp_path / "log")!r}, "a") as log:
                print(queue.enqueue.call_args.kwargs["job_id"], file=log)
    """
    write_project(
        tmp_path / "p", {"app.py": app, "test_app.py": tests, "redproof.toml": "gate = ['colon-job-id']"}
    )
    done = redproof("run", "--jobs", "1", "--generic", cwd=tmp_path / "p")
    assert len({mutant["class"] for mutant in read_results(tmp_path / "p")["mutants"]}) > 3
    assert (tmp_path / "log").read_text().split()[:2] == ["receipt-1", "receipt:1"]
    assert " left" in done.stderr


def test_gaps_share_their_whole_run_in_a_suite_of_many_tiny_tests(tmp_path, trials):
    app = "".join(f"def f{n}():\n    return {n}\n" for n in range(4))
    tests = "import app\n" + "".join(f"def test_{n}(): app.f{n}()\n" for n in range(4))
    tests += "".join(f"def test_other_{n}(): pass\n" for n in range(700))
    changes = [(f"return {n}", "return 9") for n in range(4)]
    assert verdicts(tmp_path, {"app.py": app, "test_app.py": tests}, *changes) == ["missed"] * 4
    assert sum(trial.tests is None for trial in trials) == 1
