"""Transcripts as call centres hold them. `reading` picks the reader, and each has a file."""
