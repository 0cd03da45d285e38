"""The two papers' models: Log-FGAER's turn tagger and the APLT address parser.

Serving needs only the `runner` modules, which import neither Paddle nor PyTorch.
"""
