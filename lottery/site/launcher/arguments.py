from argparse import ArgumentParser, ArgumentTypeError


def add_address(parser: ArgumentParser, host: str | None = "127.0.0.1") -> None:
    otherwise = "this computer only" if host else "as the operator chose in the app"
    parser.add_argument(
        "--host",
        default=host,
        help=f"Where to listen: 0.0.0.0 lets other devices in. Default: {otherwise}.",
    )
    parser.add_argument("--port", type=_port, default=8000, help="Default: 8000.")


def as_options(host: str | None, port: int | None) -> list[str]:
    return [f"--{name}={value}" for name, value in [("port", port), ("host", host)] if value]


def _port(typed: str) -> int:
    if not (typed.isdecimal() and 1 <= int(typed) <= 65535):
        raise ArgumentTypeError(f"a port is a number from 1 to 65535, not “{typed}”")
    return int(typed)
