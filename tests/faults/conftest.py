import pytest

from tests.support.installation import installed


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One installation, which lives through all of a module's faults."""
    with installed(tmp_path_factory.mktemp("site") / "data", CHASE_WEB_PROCESSES="2") as made:
        yield made.up_with_people()
