import pytest


@pytest.fixture(autouse=True)
def only_the_plugins_that_a_project_names(monkeypatch):
    """The plugins installed beside these tests take half a second to load, in every process."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
