from pathlib import Path

import pytest

from address_models.labels import Utterance
from address_models.marked import MarkedCall
from address_models.onnx_model import SHIPPED
from menpai import InputError, models
from menpai.scoring import Outcome
from menpai_cli import trial
from menpai_cli.trial import Showing, advice, split

KINDS = {"+": ("accept", True), "-": ("confirm", False), "!": ("accept", False)}


def shown(theirs, ours="+" * 100):
    """A call is right (+), wrong and doubted (-), or wrong and accepted (!)."""

    def outcomes(calls):
        return [Outcome("", "", "", KINDS[each][0], "open", KINDS[each][1]) for each in calls]

    return Showing(outcomes(theirs), outcomes(ours), {})


def calls_to(addresses):
    return [MarkedCall([Utterance(f"第{n}通")], each) for n, each in enumerate(addresses)]


def test_a_fifth_is_held_out_in_any_order_and_no_address_is_on_both_sides():
    calls = calls_to(f"文三路{n // 2}号" for n in range(200))
    kept, held = split(calls)
    assert (len(kept), len(held)) == (160, 40)
    assert {call.address for call in kept}.isdisjoint(call.address for call in held)
    assert split(calls[::-1])[1] == held[::-1]


@pytest.mark.parametrize(
    ("addresses", "message"),
    [(49 * [None], "49 calls are too few"), (60 * ["文三路"], "one address")],
)
def test_calls_that_cannot_be_split_are_refused(addresses, message):
    with pytest.raises(InputError, match=message):
        split(calls_to(addresses))


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        (
            shown("-" * 5),
            shown("+" * 5),
            "mends 5 of the held-out calls, and breaks 0. Use the new",
        ),
        (shown("-" * 4), shown("+" * 4), "no clear gain"),
        (shown("-" * 9 + "+" * 5), shown("+" * 9 + "-" * 5), "no clear gain"),
        (shown("+++"), shown("+++"), "no clear gain"),
        (shown("-" * 15), shown("+" * 10 + "!" * 5), "accepts more wrong addresses"),
        (shown("-" * 9), shown("+" * 9, "+" * 90 + "-" * 10), "has forgotten"),
    ],
)
def test_the_new_tagger_is_advised_only_for_a_clear_and_harmless_gain(old, new, wanted):
    assert wanted in advice(old, new, Path("runs/tagger"))


def test_a_showing_is_the_named_taggers_and_leaves_the_chosen_one_in_place(monkeypatch):
    monkeypatch.setattr(trial, "_OURS", 2)
    chosen = models.tagger()
    monkeypatch.setattr(chosen, "read", None)
    said = [Utterance("杭州市西湖区文三路九十号", speaker="caller")]
    calls = [MarkedCall(said, f"浙江省杭州市西湖区文三路{number}号") for number in (90, 91)]
    found = trial.showing(SHIPPED, calls)
    assert [each.is_right for each in found.theirs] == [True, False]
    assert "50.0   50.0" in trial.table(found, found) and models.tagger() is chosen
