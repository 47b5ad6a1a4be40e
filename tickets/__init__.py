import lottery  # noqa: F401 - it keeps this app's released names importable
