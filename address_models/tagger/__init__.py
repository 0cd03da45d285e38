"""The turn tagger, from Han et al. 2023, "Log-FGAER"."""
