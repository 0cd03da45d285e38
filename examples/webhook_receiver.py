"""Receives menpai's webhook, and prints each address that becomes ready or is taken back.

    MENPAI_WEBHOOK_SECRET=whsec_... python examples/webhook_receiver.py --port 8000

Give the server the same secret, and MENPAI_WEBHOOK=http://127.0.0.1:8000/.
"""

import argparse
import os
import sys
from typing import Any

from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError


class Orders:
    """Yours would be a table, written before the answer goes out."""

    def __init__(self) -> None:
        self._versions: dict[str, int] = {}
        self._ready: dict[str, str] = {}

    def take(self, call_id: str, version: int, ready: bool, result: dict[str, Any]) -> None:
        # An event may come twice, and the two events of one change say the same.
        if version <= self._versions.get(call_id, 0):
            return
        self._versions[call_id] = version
        before = self._ready.pop(call_id, None)
        if ready:
            parts = (result[key] for key in ("formatted", "name", "phone", "note"))
            self._ready[call_id] = label = " ".join(filter(None, parts))
            if label != before:
                print(f"{call_id}: deliver to {label}", flush=True)
        elif before:
            print(f"{call_id}: hold the delivery", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--port", type=int, default=8000)
    port = parser.parse_args().port
    if not (secret := os.environ.get("MENPAI_WEBHOOK_SECRET")):
        sys.exit("set MENPAI_WEBHOOK_SECRET to the server's")
    webhook, orders = Webhook(secret), Orders()

    async def receive(request: web.Request) -> web.Response:
        try:
            data = webhook.verify(await request.read(), dict(request.headers))["data"]
        except WebhookVerificationError:
            return web.Response(status=401)
        orders.take(data["call_id"], data["version"], data["ready"], data["result"])
        return web.Response(status=204)

    app = web.Application()
    app.router.add_post("/", receive)
    web.run_app(app, host="127.0.0.1", port=port, print=None)


if __name__ == "__main__":
    main()
