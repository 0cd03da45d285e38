"""The work of `menpai label`."""
