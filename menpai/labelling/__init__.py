"""Marking a transcript from the address that the call was finally for."""
