"""Door numbers as they really run, and as callers say them."""

import re
from random import Random

import cn2an

from address_models.generation.pieces import Piece, speech

INDOORS = ("houseno", "cellno", "floorno", "roomno")
NUMBERED = ("village_group", "roadno", "subroadno", *INDOORS)
_HIGHEST = {"cellno": 6, "village_group": 15, "roadno": 1500, "subroadno": 200}
_DIGITS = "零一二三四五六七八九"


def number(level: str, rng: Random) -> Piece:
    highest = _HIGHEST.get(level, 33 if rng.random() < 0.85 else 120)
    # Low numbers are the common ones.
    text = str(int((highest + 1) ** rng.random() ** 0.7))
    if level == "roomno":
        text += f"{rng.choice([rng.randint(1, 4), rng.randint(1, 20)]):02}"
    suffix = rng.choice(speech()["suffixes"].get(level, "号"))
    if suffix == "座" or (suffix in ("栋", "幢") and rng.random() < 0.12):
        text = rng.choice("AABBCDEFG") + (text[0] if rng.random() < 0.15 else "")
    if level == "roomno" and rng.random() < 0.06:
        text = rng.choice("ABC") + text
    text += suffix
    if level == "roadno" and rng.random() < 0.08:
        small = rng.randint(1, 9)
        forms = [f"{text}附{small}号", f"{rng.choice('甲乙')}{text}", f"{text}之{_DIGITS[small]}"]
        text = rng.choice([*forms, f"{text[:-1]}-{small}号", f"{text}院"])
    return Piece(text, level)


def door(rng: Random) -> list[Piece]:
    """What follows an estate or a building."""
    style = rng.random()
    if style < 0.1:
        levels = rng.choice([("houseno", "cellno", "roomno"), ("houseno", "roomno")])
        bare = [Piece(re.sub("[一-鿿]", "", number(level, rng).text), level) for level in levels]
        return [piece for part in bare for piece in (Piece("-"), part)][1:]
    if style < 0.14:
        room = Piece(f"0{rng.randint(1, 9)}" + rng.choice(["", "室", "号"]), "roomno")
        return [number("houseno", rng), number("floorno", rng), room]
    chances = zip(INDOORS, (0.8, 0.5, 0.2, 0.8), strict=True)
    return [number(level, rng) for level, chance in chances if rng.random() < chance]


def spoken(piece: Piece, rng: Random) -> Piece:
    """Digits in characters, and now and then as a recogniser mishears them."""
    by_digit = 0.9 if piece.label in ("roomno", None) else 0.3
    text = re.sub("[0-9]+", lambda found: _read(found[0], by_digit, rng), piece.text)
    text = text.replace("-", "杠")
    if rng.random() < 0.12:
        text = "".join(rng.choice(speech()["misheard"].get(each, each)) for each in text)
    return piece._replace(text=text)


def _read(digits: str, by_digit: float, rng: Random) -> str:
    if len(digits) > 4 or digits[0] == "0" or (len(digits) > 2 and rng.random() < by_digit):
        if len(digits) == 4 and digits[0] != "0" and digits[2] == "0" and rng.random() < 0.2:
            return f"{cn2an.an2cn(digits[:2])}零{_DIGITS[int(digits[3])]}"
        names = rng.choices([_DIGITS, "零幺二三四五六七八九", "洞幺两三四五六拐八九"], (20, 30, 1))[
            0
        ]
        text = "".join(names[int(digit)] for digit in digits)
        return re.sub(r"(.)\1\1", r"三个\1", text) if rng.random() < 0.5 else text
    text = re.sub("^二(?=[百千]|$)", rng.choice("二二两"), cn2an.an2cn(digits))
    return re.sub("(?<=百.)十$", "", text) if rng.random() < 0.2 else text
