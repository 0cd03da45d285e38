"""What `menpai replay` does with the calls that it has read."""
