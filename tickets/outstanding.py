from dataclasses import dataclass


@dataclass(frozen=True)
class Outstanding:
    """Something that staff have yet to do."""

    code: str
    detail: str
    # The staff page on which to deal with it, and the words on the button that leads there.
    path: str = ""
    action: str = ""
