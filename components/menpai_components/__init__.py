"""What plugs into a Rasa bot: an NLU component and a channel.

These two names are public, for config.yml and credentials.yml. The submodules may change.
"""

from menpai_components.channel import AddressChannel
from menpai_components.extractor import AddressExtractor

__all__ = ["AddressChannel", "AddressExtractor"]
