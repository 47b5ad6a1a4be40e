"""The pack, drawn once as SVG groups: `card-7H`, the simpler `tile-7H`, and `back`.

A card is 100 by 140. Pips and figures are drawn about its centre, so that turning one half
upside down gives the other.
"""

from functools import cache

from lottery.cards import JOKERS, PACK

RED, BLACK, STOCK = "#c1121f", "#16191b", "#fffdf6"
GOLD, BLUE, SKIN = "#dfae42", "#24508f", "#f8dfc0"

_PIPS = {
    "S": "M0-10C-3-5-9-2-9 3c0 5 6 6 8 2 0 2-1 4-3 5h8C2 9 1 7 1 5c2 4 8 3 8-2 0-5-6-8-9-13z",
    "H": "M0 10C-3 5-9.5 1-9.5-4.5c0-6 8-7 9.5-1 1.5-6 9.5-5 9.5 1C9.5 1 3 5 0 10z",
    "D": "M0-10.5Q3.5-4.5 8 0 3.5 4.5 0 10.5-3.5 4.5-8 0-3.5-4.5 0-10.5z",
    "C": "M-2.5-1.5a4.7 4.7 0 1 1 5 0A4.7 4.7 0 1 1 1 4.5Q1 8.5 4 10h-8"
    "q3-1.5 3-5.5A4.7 4.7 0 1 1-2.5-1.5z",
}

# For each rank: the heights of its pairs of pips, and of its single pips down the middle.
_LAYOUTS: dict[str, tuple[tuple[int, ...], tuple[int, ...]]] = {
    "2": ((), (-39, 39)),
    "3": ((), (-39, 0, 39)),
    "4": ((-39, 39), ()),
    "5": ((-39, 39), (0,)),
    "6": ((-39, 0, 39), ()),
    "7": ((-39, 0, 39), (-20,)),
    "8": ((-39, 0, 39), (-20, 20)),
    "9": ((-39, -13, 13, 39), (0,)),
    "10": ((-39, -13, 13, 39), (-26, 26)),
}


def _shape(path: str, fill: str) -> str:
    return f'<path d="{path}" fill="{fill}"/>'


def _use(name: str, transform: str = "") -> str:
    return f'<use href="#{name}"' + (f' transform="{transform}"/>' if transform else "/>")


def _both_ways(drawing: str) -> str:
    return f'{drawing}<g transform="rotate(180)">{drawing}</g>'


def _inked(*shapes: str) -> str:
    return f'<g stroke="{BLACK}" stroke-width=".6" stroke-linejoin="round">{"".join(shapes)}</g>'


_FACE = _shape("M-8-38h16v8c0 13-16 13-16 0z", SKIN) + _shape(
    "M-5.5-33h3m5 0h3M-4-32v1.5m8-1.5v1.5M0-32l-1 4h2M-2.5-25.5q2.5 1.5 5 0", "none"
)
# The robe has no fill of its own, so it takes the colour of the suit.
_ROBE = (
    '<path d="M-26 0v-8q3-10 18-13H8q15 3 18 13v8z"/>'
    + _shape("M-15-19l7-3L0-10l8-12 7 3L4 0h-8z", GOLD)
    + _shape("M-26 0v-5l13-3 5 8zM26 0v-5l-13-3-5 8z", BLUE)
    + _shape("M-8-22H8L0-10z", STOCK)
)
_FIGURES = {
    "K": _inked(
        _shape("M-10-39q-5 12-3 18h26q2-6-3-18z", "#d9d5ca"),
        _ROBE,
        _FACE,
        _shape("M-8-29q3 5 8 2 5 3 8-2Q9-17 0-13-9-17-8-29zM-2-24h4", "#d9d5ca"),
        _shape("M-10-37l-3-13 7 6 6-8 6 8 7-6-3 13z", GOLD),
        _shape("M19-16v-27l2-5 2 5v27z", "#d9d5ca"),
        _shape("M17-19h8v3h-8z", GOLD),
    ),
    "Q": _inked(
        _ROBE,
        _shape("M-8-41q-7 6-6 14-4 9 5 11l3-6H6l3 6q9-2 5-11 1-8-6-14z", "#9a5526"),
        _FACE,
        _shape("M-9-37l-2-10 5 3 2-5 4 3 4-3 2 5 5-3-2 10q-9-4-18 0z", GOLD),
        _shape("M20-14v-15", "none"),
        _shape("M20-28q-6-2-4-9l2 2 2-4 2 4 2-2q2 7-4 9z", RED),
    ),
    "J": _inked(
        _ROBE,
        _shape("M-10-39q-3 8-3 15h26q0-7-3-15z", GOLD),
        _FACE,
        _shape("M4-44q7-9 19-7-5 8-19 7z", BLUE),
        '<path d="M-11-37q-6-9 9-10 17-1 13 10z"/>',
        _shape("M-11-39h22v3h-22z", GOLD),
    ),
}
_JESTER = _inked(
    '<path d="M0-22L-22-6l12-1-3 12L-4-3 0 10 4-3l9 8-3-12 12 1z"/>',
    _FACE,
    '<path d="M-9-36q-5-9-13-1 3-17 17-7 0-8 5-12 5 4 5 12 14-10 17 7-8-8-13 1z"/>',
    *(
        f'<circle cx="{x}" cy="{y}" r="2.2" fill="{GOLD}"/>'
        for x, y in ((-22, -35), (22, -35), (0, -56), (-22, -6), (22, -6), (0, 10))
    ),
)
_BACK = (
    '<rect x="-44" y="-64" width="88" height="128" rx="4" fill="#8f1620"/>'
    f'<path fill="none" stroke="{GOLD}" stroke-width=".6" opacity=".6" d="'
    + "".join(f"M-40 {y}" + "l10 10 10-10" * 4 + "l-10-10-10 10" * 4 for y in range(-50, 51, 20))
    + f'"/><g fill="#8f1620" stroke="{GOLD}" stroke-width="1.5">'
    '<rect x="-40" y="-60" width="80" height="120" rx="2" fill="none"/><circle r="21"/></g>'
    f'<g fill="{GOLD}">{_use("pip-S", "scale(1.3)")}</g>'
)


def _text(words: str, x: int, y: int, size: int) -> str:
    narrow = f' letter-spacing="{-size // 9}"' if words == "10" else ""
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" font-weight="700" text-anchor="middle"'
        f' font-family="Arial,sans-serif"{narrow}>{words}</text>'
    )


def _middle(rank: str, suit: str) -> str:
    pip = f"pip-{suit}"
    if rank == "A":
        if suit != "S":
            return _use(pip, "scale(2.2)")
        rings = f'<g fill="none" stroke="{GOLD}"><circle r="35"/><circle r="32"/></g>'
        inlay = f'<g fill="{GOLD}">{_use(pip, "translate(0 1) scale(.8)")}</g>'
        return rings + _use(pip, "translate(0 -2) scale(2.6)") + inlay
    if rank in _FIGURES:
        frame = f'<path d="M-26-55h52V55h-52z" fill="#fbf1d5" stroke="{GOLD}"/>'
        return frame + _both_ways(_use(f"court-{rank}") + _use(pip, "translate(-19 -46) scale(.5)"))
    pairs, singles = _LAYOUTS[rank]
    spots = [(x, y) for y in pairs for x in (-17, 17)] + [(0, y) for y in singles]
    return "".join(_use(pip, f"translate({x} {y})" + " rotate(180)" * (y > 0)) for x, y in spots)


def _on_stock(name: str, colour: str, drawing: str) -> str:
    return (
        f'<g id="{name}" fill="{colour}" transform="translate(50 70)">{_use("stock")}{drawing}</g>'
    )


@cache
def definitions() -> str:
    parts = [
        f'<rect id="stock" x="-49.5" y="-69.5" width="99" height="139" rx="8" fill="{STOCK}"'
        ' stroke="#9b9686"/>',
        *(f'<path id="pip-{suit}" d="{path}"/>' for suit, path in _PIPS.items()),
        *(f'<g id="court-{rank}">{figure}</g>' for rank, figure in _FIGURES.items()),
        f'<g id="jester">{_JESTER}</g>',
        _on_stock("back", BLACK, _BACK),
    ]
    for card in PACK:
        rank, suit = card[:-1], card[-1]
        colour = RED if suit in "HD" else BLACK
        corner = _text(rank, -38, -48, 19) + _use(f"pip-{suit}", "translate(-38 -37) scale(.62)")
        tile = _text(rank, 0, -6, 70) + _use(f"pip-{suit}", "translate(0 33) scale(2.7)")
        parts += [
            _on_stock(f"card-{card}", colour, _middle(rank, suit) + _both_ways(corner)),
            _on_stock(f"tile-{card}", colour, tile),
        ]
        if card == "AS":
            # For Old Maid, where it is the card to lose by, and mustn't look like a jackpot.
            parts.append(
                _on_stock("bare-AS", colour, _use("pip-S", "scale(2.2)") + _both_ways(corner))
            )
    for card, colour in zip(JOKERS, (RED, BLACK), strict=True):
        word = "".join(_text(letter, -40, -54 + 11 * i, 12) for i, letter in enumerate("JOKER"))
        parts += [
            _on_stock(
                f"card-{card}",
                colour,
                _use("jester", "translate(0 31) scale(1.35)") + _both_ways(word),
            ),
            _on_stock(f"tile-{card}", colour, _use("jester", "translate(0 41) scale(1.8)")),
        ]
    return f"<defs>{''.join(parts)}</defs>"
