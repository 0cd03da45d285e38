"""What plugs into a Rasa bot: an NLU component and a channel.

These two names are public, for config.yml and credentials.yml. The submodules may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from menpai_components.channel import AddressChannel
    from menpai_components.extractor import AddressExtractor

__all__ = ["AddressChannel", "AddressExtractor"]

_MODULES = {"AddressChannel": "channel", "AddressExtractor": "extractor"}


def __getattr__(name: str) -> object:
    # Both import Rasa, which is slow, and which making a token does not need.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
