"""Tables in CSV and Excel: reading them as people save them, and writing them."""
