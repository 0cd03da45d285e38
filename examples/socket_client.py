"""One call over the websocket. Start `menpai serve` first."""

import asyncio
import json
import os
import uuid

import websockets

TURNS = ["我在长沙岳麓区", "嗯枫林三路二百零八号", "桂语山居六栋一单元幺五零二", "对的"]


async def main() -> None:
    # From release 15 on, websockets would send even loopback traffic to a proxy.
    os.environ["no_proxy"] = "127.0.0.1"
    url = f"ws://127.0.0.1:5005/webhooks/address/chat/{uuid.uuid4()}"
    async with websockets.connect(url) as socket:
        state = json.loads(await socket.recv())
        print(state["result"]["question"]["text"])
        for number, text in enumerate(TURNS):
            await socket.send(json.dumps({"type": "turn", "id": str(number), "text": text}))
            reply = json.loads(await socket.recv())
            print(text, "→", reply["text"])
    print(reply["result"]["status"], reply["result"]["formatted"])


if __name__ == "__main__":
    asyncio.run(main())
