"""China's administrative divisions: the table, finding names in text, and choosing a path."""
