"""Tokens as a backend's own JWT library writes them."""

import json
import time

import jwt
import pytest

from menpai_components.tokens import TokenError, issue, verify
from tests.running import SECRET


def signed(key=SECRET, algorithm="HS256", **changes):
    """`iat`, `nbf` and `exp` are in seconds from now."""
    claims = {"aud": "menpai", "role": "agent", "call": "c", "exp": 600} | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    claims |= {
        name: int(time.time()) + claims[name] for name in claims.keys() & {"iat", "nbf", "exp"}
    }
    return jwt.api_jws.encode(json.dumps(claims).encode(), key, algorithm)


@pytest.mark.parametrize("claims", [{"iat": 2}, {"iat": 50, "nbf": 50}, {"sub": 8001, "jti": 7}])
def test_a_clock_a_little_ahead_and_claims_that_are_not_ours_do_no_harm(claims):
    assert verify(SECRET, signed(**claims)).call == "c"


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"exp": -1}, "has expired"),
        ({"exp": -600}, "has expired"),
        ({"exp": None}, '"exp"'),
        ({"iat": 600}, "clocks"),
        ({"nbf": 10**12}, "in seconds"),
        ({"aud": None}, '"aud"'),
        ({"aud": "crm"}, "`aud` must be 'menpai'"),
        ({"key": SECRET[::-1]}, "MENPAI_SECRET"),
        ({"key": SECRET * 2, "algorithm": "HS512"}, "HS256"),
        ({"role": "admin"}, r"\$\.role"),
        ({"role": "reviewer"}, "unless it is a reviewer"),
        ({"name": "王" * 129}, "`name` has 129 characters"),
        ({"call": 42}, r"`int`.*\$\.call"),
    ],
)
def test_a_refusal_names_its_cause(claims, cause):
    with pytest.raises(TokenError, match=cause):
        verify(SECRET, signed(**claims))


@pytest.mark.parametrize(
    ("claim", "name"),
    [("王芳", "王芳"), (8001, "8001"), (" ", None), (None, None), ({"given": "芳"}, None)],
)
def test_a_token_may_name_its_holder(claim, name):
    assert verify(SECRET, signed(name=claim)).name == name


def test_a_reviewers_token_covers_every_call():
    grant = verify(SECRET, issue(SECRET, "reviewer", None, 60, "王芳"))
    assert (grant.role, grant.call, grant.name) == ("reviewer", None, "王芳")
