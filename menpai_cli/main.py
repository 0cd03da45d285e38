"""The command's entry point. Each verb imports what is heavy only when it runs."""

import typer

from menpai_cli import chat, parse, replay, serve, train

app = typer.Typer(
    help="One standard Chinese address from a call, or from a written address.",
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks would print local values, which are people's addresses.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for verb in (serve.serve, chat.chat, replay.replay, parse.parse):
    app.command()(verb)
app.add_typer(train.app, name="train")
