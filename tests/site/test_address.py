import socket
from types import SimpleNamespace

import psutil
import pytest
from django.template.loader import render_to_string

from lottery.web.address import hall_addresses, reach


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("localhost", "machine"),
        ("127.0.0.1", "machine"),
        ("[::1]", "machine"),
        ("0.0.0.0", "machine"),
        ("192.168.1.20", "hall"),
        ("10.0.0.7", "hall"),
        ("bar-laptop", "hall"),
        ("bar-laptop.local", "hall"),
        ("lottery.example.org", "anywhere"),
    ],
)
def test_a_host_says_from_where_it_works(host, expected):
    assert reach(host) == expected


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("http://127.0.0.1:8000", "only on this computer"),
        ("http://192.168.1.20:8000", "only on the hall’s Wi-Fi"),
    ],
)
def test_staff_are_warned_before_printing_a_local_address(settings, address, words):
    settings.PUBLIC_URL = address
    warning = render_to_string("components/address_warning.html")
    assert words in warning
    assert address in warning


def test_an_address_that_works_anywhere_needs_no_warning(settings):
    settings.PUBLIC_URL = "https://lottery.example.org"
    assert render_to_string("components/address_warning.html").strip() == ""


def test_wifi_comes_before_cables_and_containers(monkeypatch):
    numbers = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.7",
        "eth1": "10.0.1.7",
        "wlan0": "192.168.1.20",
    }
    states = {name: SimpleNamespace(isup=name != "eth1") for name in numbers}
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=number)]
        for name, number in numbers.items()
    }
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    assert hall_addresses() == ["192.168.1.20", "10.0.0.7", "172.17.0.1"]
