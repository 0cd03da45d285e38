"""Interpreting one turn. Nothing here changes a call, or sees more of it than a `Context`."""
