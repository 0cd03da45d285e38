"""How well a model labels a file: the scores, and a page that shows them."""
