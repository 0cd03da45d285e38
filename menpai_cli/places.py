"""menpai places"""

import typer

app = typer.Typer(help="Your own list of roads and estates.", no_args_is_help=True)
