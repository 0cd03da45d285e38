"""Names that sound right and may be written wrong."""
