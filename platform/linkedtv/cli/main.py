"""The `linkedtv` command: finds its subcommands, and turns errors into messages."""

import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import click

from linkedtv.cli import commands
from linkedtv.cli.session import Session
from linkedtv.errors import LinkedTVError


def _remember_folder(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path:
        context.ensure_object(Session).path = path


def _data_option(envvar: str | None = None) -> click.Option:
    return click.Option(
        ["--data"],
        type=click.Path(file_okay=False, path_type=Path),
        envvar=envvar,
        metavar="DIR",
        expose_value=False,
        callback=_remember_folder,
        help="The data folder; otherwise LINKEDTV_DATA, or ./linkedtv-data.",
    )


def _accept_data_option(command: click.Command) -> click.Command:
    """So that --data may stand anywhere on the line."""
    if not any(parameter.name == "data" for parameter in command.params):
        command.params.append(_data_option())
        for subcommand in getattr(command, "commands", {}).values():
            _accept_data_option(subcommand)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == cmd_name:
                return _accept_data_option(
                    cast(click.Command, import_module(f"{commands.__name__}.{module.name}").command)
                )
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ctx.ensure_object(Session):
                return super().invoke(ctx)
        except LinkedTVError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    params=[_data_option("LINKEDTV_DATA")],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="linkedtv")
def main() -> None:
    """Personalization for TV and news that explains itself. Start with `linkedtv demo`."""
    from linkedtv.operation.memory import tune_memory

    tune_memory()
