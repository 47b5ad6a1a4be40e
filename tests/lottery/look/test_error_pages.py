import pytest
from django.test import Client


@pytest.fixture
def visitor(settings):
    settings.ROOT_URLCONF = "tests.support.gallery.urls"
    return Client(raise_request_exception=False, enforce_csrf_checks=True)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [("/nowhere/", 404, "nothing at this address"), ("/broken/", 500, "The fault is ours")],
)
def test_errors_are_explained_without_the_database(visitor, path, status, words):
    page, document = visitor.get(path), visitor.get(f"/api{path}")
    assert page.status_code == document.json()["status"] == status
    assert words in page.text and "site.css" in page.text
    assert document["Content-Type"] == "application/problem+json"


def test_expired_form_says_what_to_do(visitor, manager):
    visitor.force_login(manager.user)
    response = visitor.post("/gallery/branch-85/")
    assert response.status_code == 403 and "reload the page" in response.text
