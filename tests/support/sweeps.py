import pytest

from lottery import sweeps


@pytest.fixture(autouse=True)
def _sweeps_hide_no_fault(request, monkeypatch):
    """A sweep logs a fault and carries on. In a test that isn't reading the log, it fails."""

    def raise_it(*_message):
        raise

    if "caplog" not in request.fixturenames:
        monkeypatch.setattr(sweeps.logger, "exception", raise_it)
