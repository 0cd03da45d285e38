"""Address collection for a Rasa bot that has its own intents and forms.

`AddressPlugin` is public, for config.yml. A trained model also names `silence.SilencePadder`,
`listener.AddressListener` and `policy.AddressPolicy` and holds their settings, so those keep their
places and their keys.
"""

from menpai_components.plugin.importer import AddressPlugin

__all__ = ["AddressPlugin"]
