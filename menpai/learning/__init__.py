"""Learning a places file from the addresses of orders and of calls."""
