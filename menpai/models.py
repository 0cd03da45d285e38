"""The shipped models, each loaded on first use."""

from functools import cache

from address_models.parser.runner import Parser
from address_models.tagger.runner import Tagger


@cache
def tagger() -> Tagger:
    return Tagger()


@cache
def parser() -> Parser:
    return Parser()
