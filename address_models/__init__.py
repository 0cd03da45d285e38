"""The two papers' models: Log-FGAER's turn tagger and the APLT address parser.

Serving needs only the `runner` modules, which import neither Paddle nor PyTorch.
"""

import os

# Newer ONNX Runtimes report to Microsoft unless this is set before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
