"""Made-up buyers for the benchmarks' history, as SQL. Some surnames are common, and most aren't."""

# About one buyer in fifty, one in a thousand, and one sale in every tenth week.
COMMON, UNCOMMON, RARE = "Tremblay", "Hartley", "Ashgrove"

_WORDS = {
    "given": """Aisha Alain Amy André Anne Ben Brenda Carlos Chantal Chloé Colin Darlene David Diane
        Donna Élise Emma Farid Fiona Gary Gilles Grace Hannah Ian Isabelle Jacques Janet Jean John
        Karen Kevin Laura Liam Linda Luc Marie Mary Mei Michael Nadia Noah Olivia Omar Paul Priya
        Rita Robert Sandra Sean Sylvie Tom Wayne Wei Yvonne""",
    "common": """Brown Campbell Chen Côté Gagnon Johnson LeBlanc Lee MacDonald Martin Murphy Nguyen
        O'Brien Patel Roy Singh Smith Taylor Tremblay Wilson""",
    "stems": """Ash Bar Beau Black Brad Brook Cald Carl Clay Craw Dal Dun Fair Gold Green Had Hart
        Hay Hol King Lang Lock Mar Mont New Nor Oak Pem Rad Red Ross Shel Stan Thorn Wake West Whit
        Wood""",
    "endings": "bury by combe croft dale field ford ham land ley more ton well wick worth",
    "domains": "example.com example.net example.org mail.example post.example",
    "areas": "226 416 506 514 613 709 782 902",
}
NAMES = {kind: words.split() for kind, words in _WORDS.items()}


def _any(names: str) -> str:
    return f"(%({names})s::text[])[1 + floor(random() * {len(NAMES[names])})]"


# After `new`, which has each buyer's `n`, `buyer` id and `is_online`. An order needs an email.
INSERT_BUYERS = f"""
    people AS MATERIALIZED (
        SELECT buyer, {_any("given")} AS given,
            CASE WHEN n = 0 AND mod(%(number)s, 10) = 1 THEN '{RARE}'
                WHEN random() < 0.4 THEN {_any("common")}
                ELSE {_any("stems")} || {_any("endings")} END AS surname,
            CASE WHEN is_online OR random() < 0.5
                THEN floor(random() * 100) || '@' || {_any("domains")} END AS mailbox,
            {_any("areas")} || to_char(floor(random() * 10000), '"-555-"FM0000') AS phone
        FROM new
    ), buyers AS (
        INSERT INTO tickets_buyer (id, name, contact, keys, language)
        SELECT buyer, given || ' ' || surname || ' (sample)', coalesce(email, phone),
            ARRAY[coalesce(email, right(replace(phone, '-', ''), 9))], ''
        FROM people,
            lower(translate(given || '.' || surname, 'Ééô''', 'eeo') || mailbox) AS email
    )
"""
