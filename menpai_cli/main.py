"""The command's entry point. Each verb imports what is heavy only when it runs."""

from typing import Any

import typer
from typer.core import TyperGroup

from address_models.onnx_model import ModelError
from menpai_cli import (
    chat,
    erase,
    evaluate,
    export,
    generate,
    label,
    parse,
    places,
    replay,
    serve,
    token,
    train,
)
from menpai_cli.options import WithBareDb
from menpai_cli.output import complain, drop_output, fail


class _Verbs(TyperGroup):
    def main(self, *args: Any, **options: Any) -> Any:
        # Any verb, and --help, may find the disk full under its output.
        try:
            return super().main(*args, **options)
        except OSError as error:
            drop_output()
            complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
            raise SystemExit(1) from None

    def invoke(self, ctx: Any) -> Any:
        # Models load on first use, deep inside any verb.
        try:
            return super().invoke(ctx)
        except ModelError as error:
            fail(str(error))


app = typer.Typer(
    cls=_Verbs,
    help="One standard Chinese address from a call, or from a written address.",
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks would print local values, which are people's addresses.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for verb in (serve.serve, chat.chat, replay.replay, parse.parse, export.export, generate.generate):
    app.command()(verb)
app.command(cls=WithBareDb)(label.label)
app.command()(token.token)
app.command()(erase.erase)
app.add_typer(train.app, name="train")
app.add_typer(places.app, name="places")
app.add_typer(evaluate.app, name="evaluate")
