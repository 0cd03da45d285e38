"""Reading tables in CSV and Excel, as people save them."""
