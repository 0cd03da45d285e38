"""Following an address through a conversation. A step is a function of the state and a turn."""
