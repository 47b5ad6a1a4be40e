"""The prefixes that `draws.routes` once gave to each subject's own list of routes."""

LOTTERY = "api/v1/lotteries/<slug:slug>"
WEEK = f"{LOTTERY}/weeks/<int:number>"
