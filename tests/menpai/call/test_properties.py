import json
import pickle
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

import menpai
from address_models.generation.retelling import our_calls
from menpai.call.policy import MOST_FAILURES, MOST_TRIES
from menpai.call.state import CallState, dump, load
from menpai.call.step import step, summarise
from tests.menpai.talk import assert_sound, storable
from tests.running import CALL

speakers = st.sampled_from(["caller", "agent", None])
calls = st.lists(st.tuples(storable, speakers), max_size=6)


def played(turns, state=None):
    state = state or CallState()
    for text, speaker in turns:
        state, _ = step(state, text, speaker)
    return state


@settings(max_examples=80)
@given(calls)
def test_no_text_crashes_a_step_and_every_span_is_in_its_turn(turns):
    call = menpai.Call()
    for text, speaker in turns:
        assert_sound(result := call.hear(text, speaker))
        for span in (span for field in result["fields"].values() for span in field["spans"]):
            assert 0 <= span["start"] < span["end"] <= len(turns[span["turn"]][0])


@given(calls, calls)
def test_a_saved_state_goes_on_as_if_it_had_not_been(first, rest):
    state = played(first)
    loaded = load(json.loads(json.dumps(dump(state))))
    assert loaded == state == pickle.loads(pickle.dumps(state))
    assert summarise(played(rest, loaded), None) == summarise(played(rest, state), None)


@settings(max_examples=40)
@given(st.lists(storable, max_size=4))
def test_a_yes_confirms_only_what_the_caller_has_heard(turns):
    call = menpai.Call()
    results = [call.hear(text) for text in [*CALL[:2], *turns]]
    read = "".join(result["question"]["text"] for result in results if result["question"])
    after = call.hear("对")
    if results[-1]["question"] and after["status"] == "confirmed":
        assert after["formatted"] == results[-1]["formatted"]
        assert all(value in read for value in after["address"].values() if value)


@settings(max_examples=5)
@given(st.lists(storable, min_size=1, max_size=3))
def test_a_caller_who_goes_round_in_circles_is_not_followed_for_ever(circle):
    call = menpai.Call()
    turns = circle * (MOST_TRIES * MOST_FAILURES)
    assert any(call.hear(text)["status"] != "open" for text in turns)


def test_everyday_sentences_in_any_order_crash_nothing():
    rng, turns = Random(0), [turn for call in our_calls() for turn in call]
    for _ in range(25):
        call = menpai.Call()
        for text in ["客服中心", "801是我老丈人家", *(turn.text for turn in rng.sample(turns, 6))]:
            assert_sound(call.hear(text, rng.choice(["caller", "caller", "agent", None])))
