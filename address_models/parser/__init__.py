"""APLT, from Li et al. 2019, "Neural Chinese Address Parsing"."""
