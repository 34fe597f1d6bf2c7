"""Seeded damage to a file's bytes, for the readers that must refuse it in our own words."""

import random
import re

_PIECE = re.compile(rb"\w+|.", re.DOTALL)
_ODD = (
    *(b"", b" ", b"  ", b"\t", b"\n", b"\r", b"\0", b"\xff", b"\\", b"'", b'"', b"-", b"0", b"-1"),
    *(b"nan", b"inf", b"1e999", b"1e-320", b"9" * 20, b"9" * 400, b"9" * 5000, b"NULL", b"true"),
    *(b"&#" + b"9" * 5000 + b";", b"[" * 3000, "\u00b2".encode(), "\uffed".encode()),
)


def damaged_copies(data, count, extra=()):
    """Each has one to three pieces replaced, added, swapped, or cut out. `extra` are new pieces."""
    chance, whole = random.Random(0), _PIECE.findall(data)
    for _ in range(count):
        pieces = list(whole)
        for _ in range(chance.randint(1, 3)):
            at, other = chance.randrange(len(pieces)), chance.randrange(len(pieces))
            new = chance.choice(chance.choice([_ODD, extra or _ODD, whole]))
            kind = chance.randrange(5)
            if kind < 2:
                pieces[at] = new
            elif kind == 2:
                pieces.insert(at, new)
            elif kind == 3:
                pieces[at], pieces[other] = pieces[other], pieces[at]
            else:
                pieces[at : at + chance.choice([2, 5, 30, len(pieces)])] = [b""]
        yield b"".join(pieces)
