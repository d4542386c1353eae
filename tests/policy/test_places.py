import random

from intact_lab.policy.places import place_of

STARTS = [
    "https://shop.example",
    "http://a.b.co.uk.",
    "https://0x7f.1",
    "https://..",
    "https://xn--",
    "ws://a",
]
PIECES = [*"//////..?#%@:=&+~'\\ é-_", "admin", "%2e", "%61", "A1"]


def test_a_plain_url_is_read_as_the_parser_reads_it():
    chance = random.Random(1)
    for _ in range(5000):
        url = f"{chance.choice(STARTS)}/{''.join(chance.choices(PIECES, k=chance.randint(0, 6)))}"
        # A tab means nothing to the parser, but no URL that holds one is plain.
        assert place_of(url) == place_of(f"\t{url}"), url
