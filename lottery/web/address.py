"""One setting, the public address, feeds every link that leaves the app."""

import socket
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

import psutil
from django.conf import settings

Reach = Literal["machine", "hall", "anywhere"]

_HALL_DOMAINS = (".local", ".lan", ".home", ".internal", ".home.arpa")
# Containers, virtual machines and VPNs have private addresses that no phone can reach.
_VIRTUAL = ("br-", "docker", "lxc", "tailscale", "tap", "tun", "utun", "v", "wg", "zt")


def public_url(path: str) -> str:
    return f"{settings.PUBLIC_URL}{path}"


def public_reach() -> Reach:
    return reach(urlsplit(settings.PUBLIC_URL).hostname or "")


def reach(host: str) -> Reach:
    """From where a host's name or number works."""
    try:
        number = ip_address(host.strip("[]"))
    except ValueError:
        if f".{host}".endswith(".localhost"):
            return "machine"
        return "hall" if "." not in host or host.endswith(_HALL_DOMAINS) else "anywhere"
    if number.is_loopback or number.is_unspecified:
        return "machine"
    return "anywhere" if number.is_global else "hall"


def hall_addresses() -> list[str]:
    """This machine's numbers on its networks, the likeliest first. Nothing is sent to find them."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.startswith(_VIRTUAL), number.is_link_local, not name.startswith("w"), str(number))
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up
        and address.family == socket.AF_INET
        and not (number := ip_address(address.address)).is_loopback
    ]
    return [number for *_rank, number in sorted(found)]
