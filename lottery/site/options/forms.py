"""A form for some of the installation's settings."""

from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from lottery.site.options import store, values


class OptionsForm(forms.Form):
    """It starts from what is saved, and shows as fixed whatever the environment decides."""

    # Each field's setting.
    names: ClassVar[dict[str, str]]

    def __init__(self, data: QueryDict | None = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.saved = store.saved(waiting_too=True)
        given = values.under_environment(self.saved)
        self.fixed_by = sorted({values.fixed_by(name) for name in self.names.values()} - {""})
        self.is_fixed = all(map(values.fixed_by, self.names.values()))
        for key, name in self.names.items():
            if name not in values.SECRETS and given.get(name):
                self.initial.setdefault(key, given[name])
            if values.fixed_by(name):
                field = self.fields[key]
                field.disabled, field.required = True, False
                field.help_text = _("The environment decides this.")

    def changes(self) -> dict[str, str]:
        return {
            name: str(self.cleaned_data[key] or "")
            for key, name in self.names.items()
            if not self.fields[key].disabled
        }
