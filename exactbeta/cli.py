"""The command line: read the options, call the API, write the files, print the summary."""

import argparse
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

import exactbeta as eb
from exactbeta.errors import ExactBetaError, InvalidInput

EXAMPLES = """\
Numbers are read exactly, and may be written like 3, 0.25, 1/2, 1e6 or 95%.

examples:
  exactbeta --prior 3 3 --heads 10 --tails 30 --plot coin.png --latex coin.tex
  exactbeta --prior 1/2 1/2 --flips HTTH --mass 89%
  exactbeta --prior 1 1 --heads 251527 --trials 493472 --digits 20
  exactbeta --prior 1 1 --heads 23 --trials 150 --sensitivity 96% --specificity 400 3
"""
_ASCII = str.maketrans({"θ": "theta", "≈": "~", "×": "x", "∝": "is proportional to"})


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InvalidInput(f"{message}; see exactbeta --help")

    def print_help(self, file: Any = None) -> None:
        _print(self.format_help().rstrip())


def _parser() -> _Parser:
    parser = _Parser(
        prog="exactbeta",
        description="Exact Bayesian inference on a coin's probability of heads.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    # Left alone, argparse takes -1/2 and -1e3 for options, and reports a missing argument.
    parser._negative_number_matcher = re.compile(r"-([.\d]|inf)")
    parser.add_argument("--prior", nargs=2, metavar=("A", "B"), required=True, help="the shapes of the beta prior")
    data = parser.add_argument_group("data (the flips, or any two of the counts)")
    data.add_argument("--flips", nargs="+", metavar="HTTH", help="the flips, as H and T or as 1 and 0")
    data.add_argument("--success", metavar="LABEL", help="the label that counts as heads, for flips such as WLWW")
    data.add_argument("--heads", metavar="Z", help="the number of heads")
    data.add_argument("--tails", metavar="F", help="the number of tails")
    data.add_argument("--trials", metavar="N", help="the number of flips")
    test = parser.add_argument_group("an imperfect test (each is one number, or the two shapes of a beta)")
    test.add_argument("--sensitivity", nargs="+", metavar="S", help="the chance that a true head is reported as one")
    test.add_argument("--specificity", nargs="+", metavar="S", help="the chance that a true tail is reported as one")
    output = parser.add_argument_group("output")
    output.add_argument("--mass", metavar="P", default="0.95", help="the mass of the interval (default: 0.95)")
    output.add_argument("--interval", metavar="KIND", default="hdi", help="hdi (the default), or equal for equal tails")
    output.add_argument("--digits", metavar="D", default="4", help="significant digits, all proved (default: 4)")
    output.add_argument("--plot", metavar="FILE", help="draw the three panels in a .png, .pdf, .svg or .jpg file")
    output.add_argument("--latex", metavar="FILE", help="write the worked derivation as a LaTeX document")
    output.add_argument("--brief", action="store_true", help="print the short derivation, and use it for --latex")
    return parser


@contextmanager
def _writing(what: str) -> Iterator[None]:
    """Report a refusal by the system as one of our errors."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise InvalidInput(f"can't write {what}: {getattr(error, 'strerror', None) or error}") from None


class _Output:
    """A file that is written beside its destination, and moved there once every output is complete."""

    def __init__(self, option: str, typed: str, cleanup: ExitStack) -> None:
        self.name = f"{option} {typed!r}"
        with _writing(self.name):
            if not typed or os.path.basename(typed) in ("", ".", ".."):
                raise ValueError("it has no file name")
            self.path = Path(os.path.realpath(typed))
            if os.path.exists(typed) and not os.path.isfile(typed):
                raise ValueError("it is not an ordinary file")
            folder = cleanup.enter_context(TemporaryDirectory(prefix=".exactbeta-", dir=self.path.parent))
            self.draft = Path(folder, self.path.name)
            self.draft.touch()
            if os.path.lexists(self.path):
                self.path.open("ab").close()  # a move would ignore that the file is read-only
                shutil.copymode(self.path, self.draft)

    def write(self, content: bytes) -> None:
        with _writing(self.name):
            self.draft.write_bytes(content)

    def publish(self) -> None:
        with _writing(self.name):
            self.draft.replace(self.path)


def _print(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if text.encode(encoding, "replace").decode(encoding) != text:
        text = text.translate(_ASCII)
    try:
        print(text, flush=True)
    except OSError as error:
        # Python flushes again as it exits, and would print a complaint of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InvalidInput(f"can't write to standard output: {error.strerror}") from None


def _rate(name: str, numbers: list[str] | None) -> Any:
    if numbers is None or len(numbers) == 1:
        return numbers and numbers[0]
    if len(numbers) > 2:
        raise InvalidInput(f"--{name} has {len(numbers)} values; give one number, or the two shapes of a beta")
    try:
        return eb.beta(*numbers)
    except InvalidInput as error:
        raise InvalidInput(f"--{name}: {error}") from None


def _run(options: argparse.Namespace) -> str:
    for name, value in vars(options).items():
        if value == []:  # what argparse makes of --name=--
            raise InvalidInput(f"--{name} has no value; see exactbeta --help")
    prior = eb.beta(*options.prior)
    counts = {name: getattr(options, name) for name in ("heads", "tails", "trials")}
    if options.flips is None and list(counts.values()).count(None) > 1:
        raise InvalidInput("give the data as --flips, or as --heads with --tails or --trials")
    flips = options.flips and "\n".join(options.flips)
    rates = {name: _rate(name, getattr(options, name)) for name in ("sensitivity", "specificity")}
    result = eb.infer(prior, flips, success=options.success, **counts, **rates)
    summary = str(result.summary(options.mass, options.digits, interval=options.interval))
    worked = eb.derive(result, brief=options.brief) if options.brief or options.latex is not None else None
    with ExitStack() as cleanup:
        picture = None if options.plot is None else _Output("--plot", options.plot, cleanup)
        document = None if options.latex is None else _Output("--latex", options.latex, cleanup)
        if picture and document and picture.path == document.path:
            raise InvalidInput(f"{picture.name} and {document.name} are the same file; give each its own")
        if picture:
            from exactbeta.plots import render

            picture.write(render(result, options.plot, mass=options.mass, interval=options.interval))
        if document and worked:
            document.write(worked.latex(document=True).encode())
        for output in filter(None, (picture, document)):
            output.publish()
    return f"{summary}\n\n{worked}" if options.brief else summary


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status: 0, or 2 after one line on stderr.

    >>> main(["--prior", "3", "3", "--heads", "10", "--tails", "30"])  # doctest: +ELLIPSIS
    Inference from 10 heads and 30 tails
    ...beta(13, 33)...P(D) = 2/63272047839 ≈ 3.161e-11
    0
    """
    try:
        _print(_run(_parser().parse_args(argv)))
    except ExactBetaError as error:
        print("exactbeta: error:", *str(error).split(), file=sys.stderr)
        return 2
    return 0
