"""The bridge, between a mock FunASR on loopback and a real `menpai serve`."""

import asyncio
import json
import sys
import uuid
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import websockets

from tests.examples.funasr import Cpp, Python, expired_certificate
from tests.running import turn

BRIDGE = Path(__file__).parents[2] / "examples" / "funasr_bridge.py"
SECONDS, PITCH = 0.5, 440
SENTENCES = ["我在长沙岳麓区。", "枫林三路208号。"]
SCRIPT = [
    ("online", "我在"),
    ("online", "长沙月露区"),
    ("offline", SENTENCES[0]),
    ("offline", "。"),
    ("online", "风林"),
    ("offline", SENTENCES[1]),
]
both_servers = pytest.mark.parametrize("kind", [Cpp, Python])


def recording(folder, channels=1, rate=8000):
    tone = 8000 * np.sin(2 * np.pi * PITCH * np.arange(rate * SECONDS) / rate)
    with wave.open(str(folder / "call.wav"), "wb") as audio:
        audio.setparams((channels, 2, rate, 0, "NONE", ""))
        audio.writeframes(tone.astype("<i2").tobytes())
    return folder / "call.wav"


def url_of(listening, scheme="ws"):
    return f"{scheme}://127.0.0.1:{listening.sockets[0].getsockname()[1]}"


class Rig:
    """A mock FunASR, and a wire to the server that can lose the answer to the first sentence."""

    def __init__(self, server, funasr, loses_an_answer=False, tls=None):
        self.server, self.call_id = server, str(uuid.uuid4())
        self.funasr, self.loses_an_answer, self.tls = funasr, loses_an_answer, tls
        self.turns = []

    async def wire(self, bridge):
        async with self.server.connect(self.call_id, "assist") as server:
            await bridge.send(await server.recv())
            with suppress(websockets.ConnectionClosed):
                async for data in bridge:
                    if (frame := json.loads(data))["type"] == "turn":
                        self.turns.append(frame)
                    await server.send(data)
                    answer = await server.recv()
                    if self.loses_an_answer and frame["final"]:
                        self.loses_an_answer = False
                        return
                    await bridge.send(answer)
                    self.answers.release()

    def run(self, *arguments, stdin=b"", is_live=False):
        outcome = asyncio.run(self._run(list(map(str, arguments)), stdin, is_live))
        self.result = self.server.talk(self.call_id, route="assist")[0]["result"]
        self.stored = [each["text"] for each in self.result["turns"]]
        return outcome

    async def _run(self, arguments, stdin, is_live):
        self.answers = asyncio.Semaphore(0)
        self.funasr.pause = lambda: asyncio.wait_for(self.answers.acquire(), 60)
        options = {"subprotocols": ["binary"], "ssl": self.tls}
        async with (
            websockets.serve(self.funasr.serve, "127.0.0.1", 0, **options) as funasr,
            websockets.serve(self.wire, "127.0.0.1", 0) as wire,
        ):
            urls = url_of(funasr, "wss" if self.tls else "ws"), url_of(wire)
            pipe = asyncio.subprocess.PIPE
            process = await asyncio.create_subprocess_exec(
                sys.executable, BRIDGE, *urls, *arguments, stdin=pipe, stderr=pipe
            )
            process.stdin.write(stdin)
            if not is_live:
                process.stdin.close()
            errors = await asyncio.wait_for(process.stderr.read(), 120)
            return await process.wait(), errors.decode()


@both_servers
def test_increments_are_previews_and_corrected_sentences_are_turns(server, tmp_path, kind):
    rig = Rig(server, kind(SCRIPT))
    assert rig.run(recording(tmp_path)) == (0, "")
    previews = [each["text"] for each in rig.turns if not each["final"]]
    assert previews == ["我在", "我在长沙月露区", "", "风林"]
    assert rig.stored == SENTENCES and rig.result["ended"]
    assert rig.result["formatted"] == "湖南省长沙市岳麓区枫林三路208号"


@both_servers
@pytest.mark.parametrize("rate", [8000, 16_000, 44_100])
def test_the_model_hears_the_audio_at_its_true_length_and_pitch(server, tmp_path, kind, rate):
    rig = Rig(server, funasr := kind(SCRIPT[2:]))
    assert rig.run(recording(tmp_path, rate=rate)) == (0, "")
    assert funasr.seconds_heard == SECONDS
    assert np.abs(np.fft.rfft(np.frombuffer(funasr.audio, "<i2"))).argmax() == PITCH * SECONDS


@both_servers
def test_a_slow_model_is_waited_for(server, tmp_path, kind):
    rig = Rig(server, kind(SCRIPT, seconds=7))
    assert rig.run(recording(tmp_path)) == (0, "")
    assert rig.stored == SENTENCES


def test_a_single_sentence_needs_no_acknowledgement(server, tmp_path):
    rig = Rig(server, Cpp(SCRIPT[-2:]))
    assert rig.run(recording(tmp_path)) == (0, "")
    assert rig.stored == SENTENCES[1:]


@pytest.mark.parametrize(
    ("funasr", "cause"),
    [
        (Python(SCRIPT, fails=True), "FunASR failed: CUDA out of memory"),
        (Cpp(SCRIPT, fails=True), "hung up before it had finished"),
        (Python(SCRIPT, seconds=100), "has not answered for 3 seconds"),
        (Cpp(SCRIPT, seconds=100), "has not answered for 3 seconds"),
    ],
)
def test_a_lost_sentence_is_an_error(server, tmp_path, funasr, cause):
    rig = Rig(server, funasr)
    status, errors = rig.run(recording(tmp_path), "--wait", 3)
    assert status == 1 and cause in errors and "not stored: 风林" in errors
    assert rig.stored == SENTENCES[:1] and "Traceback" not in errors
    assert not rig.result["ended"] and rig.result["doubts"][-1]["cause"] == "unheard"


def test_a_failure_is_reported_while_a_live_stream_is_silent(server, tmp_path):
    async def hang_up(socket):
        await socket.recv()
        await socket.recv()

    rig = Rig(server, Cpp([]))
    rig.funasr.serve = hang_up
    half = recording(tmp_path, rate=16_000).read_bytes()[:2500]
    status, errors = rig.run("-", stdin=half, is_live=True)
    assert status == 1 and "hung up" in errors


def test_an_expired_certificate_is_taken_only_when_asked(server, tmp_path):
    tls, audio = expired_certificate(own := tmp_path / "server.crt"), recording(tmp_path)
    expired_certificate(other := tmp_path / "other.crt")
    for options, cause in ([], "give --certificate"), (["--certificate", other], "not the one"):
        rig = Rig(server, Python(SCRIPT), tls=tls)
        status, errors = rig.run(audio, *options)
        assert status == 1 and cause in errors and rig.funasr.audio == b""
    for options in ["--certificate", own], ["--insecure"]:
        rig = Rig(server, Python(SCRIPT), tls=tls)
        assert rig.run(audio, *options) == (0, "") and rig.stored == SENTENCES


def test_a_caller_who_goes_on_after_a_hand_over_is_heard_and_stays_handed_over(server, tmp_path):
    rig = Rig(server, Python(SCRIPT))
    *_, reply = server.talk(rig.call_id, turn(1, "转人工"))
    assert reply["result"]["status"] == "handed_over" and not reply["result"]["ended"]
    assert rig.run(recording(tmp_path)) == (0, "")
    assert rig.stored[2:] == SENTENCES and rig.result["status"] == "handed_over"
    assert rig.result["formatted"] == "湖南省长沙市岳麓区枫林三路208号" and rig.result["ended"]


def test_a_call_that_is_kept_open_does_not_end(server, tmp_path):
    rig = Rig(server, Python(SCRIPT))
    assert rig.run(recording(tmp_path), "--keep-open") == (0, "")
    assert rig.stored == SENTENCES and not rig.result["ended"]


def test_audio_with_no_speech_is_no_error(server, tmp_path):
    rig = Rig(server, Python([("offline", "")]))
    assert rig.run(recording(tmp_path)) == (0, "") and rig.stored == []


def test_a_sentence_whose_answer_is_lost_is_stored_once(server, tmp_path):
    rig = Rig(server, Python(SCRIPT), loses_an_answer=True)
    assert rig.run("-", "--speaker", "agent", stdin=recording(tmp_path).read_bytes()) == (0, "")
    assert [each["text"] for each in rig.turns].count(SENTENCES[0]) == 2
    stored = [(each["speaker"], each["text"]) for each in rig.result["turns"]]
    assert stored == [("agent", sentence) for sentence in SENTENCES]
    assert not rig.result["ended"]


def test_audio_of_the_wrong_kind_is_refused_by_name(server, tmp_path):
    status, errors = Rig(server, Cpp([])).run(recording(tmp_path, channels=2))
    assert status == 1 and "must be mono" in errors
    status, errors = Rig(server, Cpp([])).run("-", stdin=b"ID3 this is no WAV file")
    assert status == 1 and "not a PCM WAV file" in errors
