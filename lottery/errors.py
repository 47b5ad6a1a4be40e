"""The ways in which a request is refused. Pages and the API both show these."""

from typing import Any


class Refusal(Exception):
    """`code` is stable, for programs. `detail` tells a person what happened and what to do."""

    status = 409

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        retry_after: int | None = None,
        **extra: Any,
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.field = field
        self.retry_after = retry_after
        self.extra = extra


class Conflict(Refusal):
    """The lottery's state or records forbid it."""


class BadInput(Refusal):
    status = 400

    def __init__(self, field: str | None, detail: str) -> None:
        super().__init__("invalid", detail, field=field)


class Forbidden(Refusal):
    status = 403

    def __init__(self, detail: str) -> None:
        super().__init__("forbidden", detail)


class Limited(Forbidden):
    """The role would do, but it lies beyond the caller's lotteries."""

    def __init__(self, detail: str) -> None:
        Refusal.__init__(self, "limited", detail)


class NotFound(Refusal):
    status = 404

    def __init__(self, detail: str) -> None:
        super().__init__("not_found", detail)


class Removed(Refusal):
    """To someone who is no longer a member, an organisation's pages don't exist."""

    status = 404


class TooSlow(Refusal):
    status = 408


class KeyReused(Refusal):
    status = 422


class TooMany(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503
