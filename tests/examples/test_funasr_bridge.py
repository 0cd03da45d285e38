"""The bridge, between a mock FunASR on loopback and a real `menpai serve`."""

import asyncio
import json
import sys
import uuid
import wave
from pathlib import Path

import pytest
import websockets

BRIDGE = Path(__file__).parents[2] / "examples" / "funasr_bridge.py"
SAMPLES = bytes(range(256)) * 30
SENTENCES = ["我在长沙岳麓区。", "枫林三路208号。"]


def heard(mode, text, is_final=False):
    return {"mode": f"2pass-{mode}", "wav_name": "call", "text": text, "is_final": is_final}


# The C++ server marks only its last message, and the Python one every sentence.
CPP = [
    heard("online", "我在"),
    heard("online", "长沙月露区"),
    heard("offline", SENTENCES[0]),
    heard("offline", "。"),
    heard("online", "风林"),
    heard("offline", SENTENCES[1], is_final=True),
]
PYTHON = [{**m, "is_final": m["mode"] == "2pass-offline"} for m in CPP] + [{"is_end": True}]


def recording(folder, channels=1):
    with wave.open(str(folder / "call.wav"), "wb") as audio:
        audio.setparams((channels, 2, 8000, 0, "NONE", ""))
        audio.writeframes(SAMPLES)
    return folder / "call.wav"


def url_of(listening):
    return f"ws://127.0.0.1:{listening.sockets[0].getsockname()[1]}"


class Rig:
    """The mock FunASR, and a wire to the server that can lose the answer to the first sentence."""

    def __init__(self, server, messages, loses_an_answer=False):
        path = f"/webhooks/address/assist/{uuid.uuid4()}"
        self.assist_url = f"ws://127.0.0.1:{server.port}{path}"
        self.messages, self.loses_an_answer = messages, loses_an_answer
        self.received, self.turns = [], []
        self.answered = asyncio.Event()

    async def funasr(self, socket):
        while not self.received or self.received[-1] != json.dumps({"is_speaking": False}):
            self.received.append(await socket.recv())
        for message in self.messages:
            self.answered.clear()
            await socket.send(json.dumps(message))
            if "text" in message:
                await self.answered.wait()
        await socket.wait_closed()

    async def wire(self, bridge):
        async with websockets.connect(self.assist_url) as server:
            await bridge.send(await server.recv())
            async for frame in bridge:
                self.turns.append(json.loads(frame))
                await server.send(frame)
                answer = await server.recv()
                if self.loses_an_answer and self.turns[-1]["final"]:
                    self.loses_an_answer = False
                    return
                await bridge.send(answer)
                self.answered.set()

    async def run(self, *arguments, stdin=b""):
        async with (
            websockets.serve(self.funasr, "127.0.0.1", 0, subprotocols=["binary"]) as funasr,
            websockets.serve(self.wire, "127.0.0.1", 0) as wire,
        ):
            command = [sys.executable, BRIDGE, url_of(funasr), url_of(wire), *arguments]
            pipe = asyncio.subprocess.PIPE
            process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stderr=pipe)
            _, errors = await asyncio.wait_for(process.communicate(stdin), 120)
            self.answered.set()
        async with websockets.connect(self.assist_url) as socket:
            self.result = json.loads(await socket.recv())["result"]
        return process.returncode, errors.decode()


@pytest.mark.parametrize("messages", [CPP, PYTHON], ids=["cpp", "python"])
def test_increments_are_previews_and_corrected_sentences_are_turns(server, tmp_path, messages):
    rig = Rig(server, messages)
    assert asyncio.run(rig.run(recording(tmp_path))) == (0, "")
    assert json.loads(rig.received[0]).items() >= {"mode": "2pass", "audio_fs": 8000}.items()
    assert b"".join(rig.received[1:-1]) == SAMPLES
    previews = [turn["text"] for turn in rig.turns if not turn["final"]]
    assert previews == ["我在", "我在长沙月露区", "", "风林"]
    assert [turn["text"] for turn in rig.result["turns"]] == SENTENCES
    assert rig.result["formatted"] == "湖南省长沙市岳麓区枫林三路208号"


def test_a_sentence_whose_answer_is_lost_is_stored_once(server, tmp_path):
    rig = Rig(server, PYTHON, loses_an_answer=True)
    audio = recording(tmp_path).read_bytes()
    assert asyncio.run(rig.run("-", "--speaker", "agent", stdin=audio)) == (0, "")
    assert [turn["text"] for turn in rig.turns].count(SENTENCES[0]) == 2
    stored = [(turn["speaker"], turn["text"]) for turn in rig.result["turns"]]
    assert stored == [("agent", sentence) for sentence in SENTENCES]


def test_audio_of_the_wrong_kind_is_refused_by_name(server, tmp_path):
    status, errors = asyncio.run(Rig(server, []).run(recording(tmp_path, channels=2)))
    assert status == 1 and "must be mono" in errors
    status, errors = asyncio.run(Rig(server, []).run("-", stdin=b"ID3 this is no WAV file"))
    assert status == 1 and "not a PCM WAV file" in errors
