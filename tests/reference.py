"""Write the reference pages and the OpenAPI file from the code. `make docs` runs this."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path

import click

from linkedtv.cli.main import main as command_line
from linkedtv.settings import Section
from linkedtv.web import api
from linkedtv.web.openapi import describe_api

ROOT = Path(__file__).parents[1]
MARK = "<!-- `make docs` writes what follows from the code. -->\n"


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def routes(description):
    rows = [
        (
            f"`{method.upper()} {path.removeprefix('/api/v1')}`",
            operation["summary"],
            operation["description"].rpartition("Roles: ")[2][:-1],
        )
        for path, operations in description["paths"].items()
        for method, operation in operations.items()
    ]
    return table(("Route, under `/api/v1`", "Job", "Roles"), rows)


def commands(group=command_line, parent=None):
    context = parent or click.Context(group, info_name="linkedtv", terminal_width=100, max_content_width=100)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        inner = click.Context(command, context, name, help_option_names=[])
        if isinstance(command, click.Group):
            yield from commands(command, inner)
        else:
            lines = [
                line
                for line in command.get_help(inner).splitlines()
                if not line.lstrip().startswith("--data ")
            ]
            yield (
                f"### {inner.command_path}\n\n```text\n"
                + "\n".join(lines).removesuffix("Options:").rstrip()
                + "\n```\n"
            )


def settings():
    for path in (ROOT / "platform" / "linkedtv").rglob("*.py"):
        if "(Section)" in path.read_text():
            import_module(".".join(path.relative_to(ROOT / "platform").with_suffix("").parts))
    fields = {
        name: field for section in Section.__subclasses__() for name, field in section.model_fields.items()
    }
    rows = [
        (
            f"`{name}`",
            "none" if field.default is None else f"`{json.dumps(field.default, default=list)}`",
            field.description,
        )
        for name, field in sorted(fields.items())
    ]
    return table(("Setting", "Default", "Meaning"), rows)


def pages():
    for module in pkgutil.iter_modules(api.__path__):
        import_module(f"{api.__name__}.{module.name}")
    description = describe_api()
    generated = {
        "api.md": routes(description),
        "commands.md": "\n".join(commands()),
        "settings.md": settings(),
    }
    found = {ROOT / "docs" / name: text for name, text in generated.items()}
    written = {path: f"{path.read_text().partition(MARK)[0]}{MARK}\n{text}" for path, text in found.items()}
    return written | {
        ROOT / "docs" / "openapi.json": json.dumps(description, indent=1, sort_keys=True) + "\n"
    }


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content)
