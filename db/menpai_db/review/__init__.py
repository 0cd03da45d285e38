"""The review queue, and the counts of how well calls went."""
