"""How the OpenAPI document names and groups its operations."""

import re
from typing import Any

from drf_spectacular.openapi import AutoSchema


class Operation(AutoSchema):
    def get_operation_id(self) -> str:
        """The method and the whole path, so that no two routes can share a name."""
        path = re.sub(r"\{(\w+)\}", r"by_\1", self.path.removeprefix("/api/v1/"))
        return "_".join([self.method.lower(), *re.findall(r"\w+", path)])

    def get_tags(self) -> list[str]:
        path = self.path.removeprefix("/api/v1/").removeprefix("lotteries/{slug}/")
        return [re.split(r"[/.]", path)[0] or "lotteries"]

    def get_description(self) -> str:  # type: ignore[override]
        """Only a route's own words: the docstring of `Api` is for programmers."""
        handler = getattr(self.view, self.method.lower())
        return " ".join((handler.__doc__ or type(self.view).__doc__ or "").split())

    def _map_serializer_field(
        self, field: Any, direction: Any, bypass_extensions: bool = False
    ) -> Any:
        shape = super()._map_serializer_field(field, direction, bypass_extensions)  # type: ignore[no-untyped-call]
        if shape and shape.get("format") == "time":
            # OpenAPI's `time` has an offset from UTC, and a time on the venue's clock has none.
            del shape["format"]
            shape["pattern"] = "^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$"
        return shape

    def get_auth(self) -> list[dict[str, Any]]:
        """`lottery.web.schema` declares it, from the access rule."""
        return []
