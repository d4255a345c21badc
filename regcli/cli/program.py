"""The program, its help, and the way in which a command is declared."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from regcli import __version__
from regcli.cli import options
from regcli.cli.options import Decorator, SectionOption

if TYPE_CHECKING:
    from regcli.results.result import Result

Work = Callable[..., "Result[Any]"]


class _ExampleFirst(click.Command):
    """Help opens with examples, and groups the options under headings."""

    examples: tuple[str, ...] = ()

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  regcli {example}\n")
        formatter.write_paragraph()
        super().format_help(ctx, formatter)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in options.SECTIONS}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(
                    param.section if isinstance(param, SectionOption) else "Options", []
                ).append(record)
        for title in filter(sections.get, sections):
            with formatter.section(title):
                formatter.write_dl(sections[title], col_max=22)


class _Program(click.Group, _ExampleFirst):
    examples = (
        "fit data.csv",
        "table --bins 10 < data.csv",
        "fit data.csv -y size -x speed,grain --format json",
    )

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="regcli", message="%(prog)s %(version)s")
def program() -> None:
    """Regression and correlation on CSV, TSV, Excel, JSON and Parquet files.

    Every command reads the files named, or standard input. For its options, run: regcli COMMAND --help
    """


def command(
    about: str, examples: tuple[str, ...], *declarations: Decorator, pictures: bool = False
) -> Callable[[Work], Work]:
    """Declares the command that a function is named after. It is given a Run, and then its own options."""

    def declare(work: Work) -> Work:
        def invoke(
            files: tuple[str, ...],
            output: str | None,
            format: str | None,
            lang: str | None,
            digits: int,
            get: str | None,
            ascii: bool = False,
            **values: Any,
        ) -> None:
            from regcli.cli.run import Showing, exit_code

            showing = Showing(output, format, lang, digits, ascii, get)
            raise SystemExit(exit_code(pictures, files, showing, lambda run: work(run, **values)))

        declared = options.together(options.files, *declarations, options.output)(invoke)
        summary = about.split(".")[0] + "."
        made = click.command(work.__name__, cls=_ExampleFirst, help=about, short_help=summary)(declared)
        made.examples = examples
        program.add_command(made)
        return work

    return declare
