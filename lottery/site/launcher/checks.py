"""What `up` makes sure of before it starts anything."""

import errno
import fcntl
import http.client
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from ipaddress import ip_address

from django.core.management import CommandError

from lottery.health import disk
from lottery.site.folder import DataFolder
from lottery.web.address import hall_addresses

MEGABYTES_TO_BEGIN = 100


@contextmanager
def sole_use(folder: DataFolder) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(folder.lock("up", fcntl.LOCK_EX | fcntl.LOCK_NB))
        except BlockingIOError:
            address = folder.read(folder.address)
            raise CommandError(
                f"Chase the Ace is already running on {folder.path}"
                f"{f', at {address}' if address else ''}. Use that one, or stop it first."
            ) from None
        yield


def require_room(folder: DataFolder) -> None:
    needed = disk.LEAST_MEGABYTES if folder.postgres.exists() else MEGABYTES_TO_BEGIN
    if (free := disk.free_megabytes()) < needed:
        raise CommandError(
            f"The disk that holds {folder.path} is full: {free} MB is free, and "
            f"{needed} MB is needed. Nothing has been lost. Free some space, but "
            "delete nothing inside that folder."
        )


def free_address(host: str, port: int) -> str:
    """The host's number. Granian shares a port without complaint, so try the port first."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "errno", None)
        if cause == errno.EADDRINUSE:
            said = f"Port {port} is in use by another program. Stop that, or add --port {port + 1}."
        elif cause == errno.EACCES:
            said = f"Only root may use port {port}. Choose one from 1024 up, such as --port 8000."
        else:
            said = (
                f"“{host}” isn't an address of this computer. Use --host 0.0.0.0 to open the app "
                "to the hall's Wi-Fi, or leave --host out."
            )
        raise CommandError(said) from None
    return str(address[0])


def answers(host: str, port: int) -> bool:
    asking = http.client.HTTPConnection(host, port, timeout=30)
    with suppress(OSError, http.client.HTTPException), closing(asking):
        asking.request("GET", "/livez")
        return asking.getresponse().status == http.HTTPStatus.OK
    return False


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def local_host(number: str) -> str:
    """How this computer reaches a server that listens on that number."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(number, number)


def default_public_url(number: str, port: int) -> str:
    hall = hall_addresses() if ip_address(number).is_unspecified else []
    return url(hall[0] if hall else local_host(number), port)
