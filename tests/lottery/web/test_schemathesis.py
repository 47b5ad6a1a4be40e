"""Generated requests, valid and not, against our own server on loopback."""

import json
import subprocess
import sys

import pytest

from tests.access.routes import all_routes
from tests.access.world import World
from tests.support.server import web_server

pytestmark = pytest.mark.slow

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
]
# These could take away the token that the run depends on, so they go last.
SELF_DEFEATING = r"/(tokens|members)/\{"


@pytest.fixture
def fuzz(transactional_db, settings, tmp_path, client):
    settings.DATA_DIR = tmp_path
    world = World()
    real = {"slug": world.lottery.slug, "number": world.lottery.latest_week().number}
    for route in all_routes():
        if route.is_api:
            real = {name: values[-1] for name, values in world.real_values(route).items()} | real
    lines = [f'"path.{name}" = {json.dumps(value, default=str)}' for name, value in real.items()]
    config = tmp_path / "schemathesis.toml"
    config.write_text("\n".join(["[parameters]", *lines]))

    paths = client.get("/api/v1/schema/").json()["paths"]
    endless = [path for path, item in paths.items() if "text/event-stream" in str(item)]

    def run(*options):
        command = [
            *[sys.executable, "-c", "from schemathesis.cli import schemathesis as run; run()"],
            *["--config-file", config, "run", f"{url}/api/v1/schema/", "--seed=1"],
            *["--header", f"Authorization: Bearer {world.tokens['manager']}"],
            *["--checks", ",".join(CHECKS), "--generation-database=none", "--no-shrink"],
            *["--suppress-health-check=all", "--request-timeout=60", "--max-redirects=0"],
            *(f"--exclude-path={path}" for path in endless),
            *options,
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        print(result.stdout, result.stderr)
        assert result.returncode == 0

    with web_server(CHASE_DRAND_RELAYS="", CHASE_MAIL_HOST="", CHASE_DATA_DIR=str(tmp_path)) as url:
        yield run


def test_a_few_requests_to_each_route_match_the_schema(fuzz):
    fuzz("--phases=fuzzing", "--max-examples=3", f"--exclude-path-regex={SELF_DEFEATING}")


def test_boundaries_and_many_requests_match_the_schema(fuzz):
    options = ["--phases=coverage,fuzzing", "--max-examples=40", "--continue-on-failure"]
    fuzz(*options, f"--exclude-path-regex={SELF_DEFEATING}")
    fuzz(*options, f"--include-path-regex={SELF_DEFEATING}")
