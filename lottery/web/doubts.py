"""A page's "are you sure?", for a value that is allowed but unusual. The API never asks."""

from collections.abc import Iterable
from copy import copy
from hashlib import sha256

from django.forms import BaseForm, CharField, HiddenInput


def is_sure(form: BaseForm, doubts: Iterable[str]) -> bool:
    """True with no doubts, or once these very doubts are ticked. Otherwise the form shows them."""
    said = [doubt for doubt in doubts if doubt]
    # A doubt gives its figures, so a changed value is asked about afresh.
    mark = sha256("\n".join(said).encode()).hexdigest()[:16]
    if not said or form.data.get("sure") == mark:
        return True
    vars(form).update(doubts=said, doubts_mark=mark)
    return False


def hold_to(form: BaseForm, seen: object, news: str) -> None:
    """Refuses, once, a form whose page showed something other than `seen`, and says the `news`.

    Call it after the form has all its fields.
    """
    form.fields["seen"] = CharField(widget=HiddenInput, required=False, initial=seen)
    if form.is_bound:
        is_stale = form.data.get("seen", str(seen)) != str(seen)
        form.data = copy(form.data)
        form.data["seen"] = str(seen)  # type: ignore[index]
        form.full_clean()
        del form.cleaned_data["seen"]
        if is_stale:
            form.add_error(None, news)
