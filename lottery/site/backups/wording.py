"""Why a backup couldn't be made, opened or restored, for someone who has only a browser."""

import errno
import os

from django.utils.translation import gettext_lazy as _

_CAUSES = {
    "damaged": _(
        "That file is damaged, or isn’t a Chase the Ace backup. Choose a whole .zip file whose "
        "name begins with “chase-”, without unzipping it, or try the backup before it."
    ),
    "newer": _("That backup was made by a newer release of Chase the Ace. Install that release."),
    "wrong_passphrase": _(
        "That isn’t the passphrase. Check Caps Lock, or give the key on recovery sheet %(sheet)s."
    ),
    "mistyped_key": _(
        "That recovery key has a mistake in it. After its first 1 it has no 1, B, I or O."
    ),
    "other_key": _("That key is from another recovery sheet. Look for sheet %(sheet)s."),
    "too_slow": _(
        "This computer is too slow or too busy to try a passphrase. Try again, or give the key on "
        "recovery sheet %(sheet)s."
    ),
    "audit": _(
        "The backup failed its audit, so nothing was restored. Try an earlier backup, or restore "
        "this one all the same."
    ),
    "secret_key": _(
        "CHASE_SECRET_KEY is set to a key that isn’t this backup’s. Ask whoever installed the app "
        "to remove it."
    ),
    "set_up": _("Someone has set this installation up meanwhile, so nothing was restored."),
    "replaced": _("Another file was sent meanwhile, so nothing was restored. Check this one."),
    "disk": _("The disk is too full for this backup. Free some space, then try again."),
    "interrupted": _("The app was stopped during the restore, so nothing was restored. Try again."),
    "failed": _("The restore failed, and nothing was changed. Try again, or try another backup."),
}
_DISK_CAUSES = {
    errno.ENOENT: _("No such file or directory"),
    errno.ENOSPC: _("No space left on device"),
    errno.EACCES: _("Permission denied"),
    errno.EPERM: _("Operation not permitted"),
    errno.EROFS: _("Read-only file system"),
    errno.EIO: _("Input/output error"),
}


def disk_cause(said: str) -> str:
    """The system's own words, which are English, in the reader's language."""
    for number, words in _DISK_CAUSES.items():
        said = said.replace(os.strerror(number), str(words))
    return said


def explain(code: str, sheet: str = "") -> str:
    return _CAUSES[code] % {"sheet": sheet}
