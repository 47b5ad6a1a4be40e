from argparse import ArgumentParser, ArgumentTypeError


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="Where to listen: 0.0.0.0 lets other devices in. Default: this computer only.",
    )
    parser.add_argument("--port", type=_port, default=8000, help="Default: 8000.")


def _port(typed: str) -> int:
    if not (typed.isdecimal() and 1 <= int(typed) <= 65535):
        raise ArgumentTypeError(f"a port is a number from 1 to 65535, not “{typed}”")
    return int(typed)
