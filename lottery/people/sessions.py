"""Django's sessions and users, read by prepared statements: each sale at a till needs both."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from lottery.accounts.models import User
from lottery.prepared import Query, given

_SESSION = Query(lambda: Session.objects.filter(pk=given("key"), expire_date__gt=given("now")))
_USER = Query(lambda: User.objects.filter(pk=given("id")))


class SessionStore(db.SessionStore):
    # What is stored is signed with the class's name, so this one must have the name of Django's.
    def load(self) -> Any:
        key = self.session_key
        found = key and key.isalnum() and _SESSION.first(key=key, now=timezone.now())
        return self.decode(found.session_data) if found else super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _USER.first(id=user_id)
