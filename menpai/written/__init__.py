"""An address that is written in one piece, perhaps among the other lines of an order."""
