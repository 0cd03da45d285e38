"""Doubting a name that is far likelier spelled otherwise, such as 闻一西路."""

from address_models.caches import brief_cache
from menpai.address import Part
from menpai.spelling.likelihood import NAMES, rivals

_FAR_LIKELIER = 100


def doubt_spelling(part: Part) -> None:
    is_settled = part.verified or part.confirmed or any(m.spelled for m in part.evidence)
    if (
        part.label in NAMES
        and part.value
        and not is_settled
        and (usual := usual_spelling(part.value))
    ):
        part.alternatives.append(usual)
        part.doubt("spelling")


@brief_cache(4096)
def usual_spelling(name: str) -> str | None:
    likeliest = max(rivals(name, attested=True), key=lambda rival: rival.odds, default=None)
    return likeliest.name if likeliest and likeliest.odds >= _FAR_LIKELIER else None
