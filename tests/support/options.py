from contextlib import contextmanager
from unittest.mock import patch

import pytest
from django.test import override_settings

from lottery.site.options import applying


@contextmanager
def options_undone():
    """A rollback takes back the saved rows, but not what this process made of them."""
    with patch.dict(applying._applied), override_settings():
        yield


@pytest.fixture
def operator(manager):
    """Whoever runs the installation. The settings that they save end with the test."""
    manager.user.is_operator = True
    manager.user.save()
    with options_undone():
        yield manager
