"""Calls, turns and addresses in a database, behind one service."""
