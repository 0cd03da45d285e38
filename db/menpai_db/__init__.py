"""Calls, turns and addresses in a database, behind one service.

The tables are public, for reading. The Python names in this package may change.
"""
