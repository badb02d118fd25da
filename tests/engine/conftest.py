import pytest

from redproof.execute.runners.pytest.runner import PytestRunner


@pytest.fixture(autouse=True)
def only_the_plugins_that_a_project_names(monkeypatch):
    """The plugins installed beside these tests take half a second to load, in every process."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.fixture
def trials(monkeypatch):
    """Every trial that a runner is given."""
    seen, run = [], PytestRunner.run
    monkeypatch.setattr(PytestRunner, "run", lambda self, trial: seen.append(trial) or run(self, trial))
    return seen
