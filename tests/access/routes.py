"""Every route of the site, found by asking Django, so that a new one is tested with no edit."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.urls import URLResolver, get_resolver, is_valid_path
from django.urls.resolvers import RoutePattern

_PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
_GROUP = re.compile(r"\(\?P<(\w+)>((?:[^()]|\([^()]*\))*)\)")
_PLACEHOLDERS = {"int": "1", "uuid": "00000000-0000-0000-0000-000000000000"}


@dataclass(eq=False)
class Route:
    """`template` is like `/o/<org>/people/<user_id>/`. `samples` would each match."""

    template: str
    samples: dict[str, str]
    view: object

    def __str__(self):
        return self.template

    @property
    def is_api(self):
        return self.template.startswith("/api/")

    @cached_property
    def access(self):
        return getattr(getattr(self.view, "cls", self.view), "access", None)

    @property
    def own_token(self):
        return self.is_api and self.view.cls.own_token

    @property
    def methods(self):
        view = getattr(self.view, "cls", None)
        return [m for m in ("GET", "POST") if view is None or hasattr(view, m.lower())]

    @property
    def is_scoped(self):
        """Whether the address itself names a lottery or an organisation."""
        return bool({"slug", "org"} & self.samples.keys())

    def accepts(self, name, value):
        return bool(is_valid_path(self.path(**{name: value})))

    def path(self, **values):
        given = self.samples | values
        return _PARAMETER.sub(lambda found: str(given[found[2]]), self.template)


def all_routes(patterns=None, prefix="/", samples=None):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        text, own = _read(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from all_routes(entry.url_patterns, prefix + text, (samples or {}) | own)
        else:
            yield Route(prefix + text, (samples or {}) | own, entry.callback)


def _read(pattern):
    text = str(pattern)
    if isinstance(pattern, RoutePattern):
        samples = {
            name: _PLACEHOLDERS.get(kind) or _matching(pattern.converters[name].regex)
            for kind, name in _PARAMETER.findall(text)
        }
        return _PARAMETER.sub(r"<\2>", text), samples
    samples = {name: _matching(regex) for name, regex in _GROUP.findall(text)}
    return _GROUP.sub(r"<\1>", text).strip("^$").replace("\\", ""), samples


def _matching(regex):
    likely = ["sample", *re.findall(r"[\w-]+", regex), *("a" * n for n in range(1, 65))]
    return next(text for text in likely if re.fullmatch(regex, text))
