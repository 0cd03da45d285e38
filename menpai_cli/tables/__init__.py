"""The command's tables: finding their addresses, and writing results as text."""
