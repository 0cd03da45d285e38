"""Text that is safe in a slot, from where Rasa puts it into a response."""


def as_text(value: str) -> str:
    """Rasa takes a filled response that holds "0[" for a broken template."""
    return value.replace("[", "［")
