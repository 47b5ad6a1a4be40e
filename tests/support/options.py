import pytest
from django.test import override_settings

from lottery.site.options import applying


@pytest.fixture
def operator(manager, monkeypatch):
    """Whoever runs the installation. The settings that they save end with the test."""
    manager.user.is_operator = True
    manager.user.save()
    monkeypatch.setattr(applying, "_applied", dict(applying._applied))
    with override_settings():
        yield manager
