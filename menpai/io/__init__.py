"""Users' files: tables, lists of addresses and transcripts."""
