"""The command line, in this process where that is enough, and in one of its own where the process matters."""

import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbeta as eb
from exactbeta.cli import main

JOB = ["--prior", "3", "3", "--heads", "10", "--tails", "30"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(arguments)
    return status, out.getvalue(), err.getvalue()


def refusal(*arguments):
    status, out, err = run(*arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    return err


def python(*arguments, stdout=subprocess.PIPE, **variables):
    environment = os.environ | {"PYTHONPATH": str(Path(eb.__file__).parents[1])} | variables
    return subprocess.run([sys.executable, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=environment)


def test_the_brief_solution_and_equal_tails(tmp_path, capsys):
    options = "--prior", "1", "1", "--heads", "0", "--tails", "0", "--brief", "--interval", "Equal"
    assert main([*options, "--latex", str(tmp_path / "brief.tex")]) == 0
    printed = capsys.readouterr().out
    assert "95% equal-tailed" in printed and "[0.02500, 0.9750]" in printed and "∝" in printed
    assert r"\propto" in (tmp_path / "brief.tex").read_text()


def test_the_main_job_writes_the_same_files_in_every_process(folder):
    done = python("-m", "exactbeta", *JOB, "--plot", "coin.svg", "--latex", "coin.tex", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"beta(13, 33)" in done.stdout
    assert b"P(D) = 2/63272047839 ~ 3.161e-11" in done.stdout
    assert sorted(os.listdir()) == ["coin.svg", "coin.tex"]
    derivation = eb.derive(eb.infer(eb.beta(3, 3), heads=10, tails=30))
    assert (folder / "coin.tex").read_text("utf-8") == derivation.latex(document=True)
    assert run(*JOB, "--plot", "again.svg")[0] == 0
    assert (folder / "again.svg").read_bytes() == (folder / "coin.svg").read_bytes()


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("θ 1.jpg", b"\xff\xd8")])
def test_picture_formats(folder, name, start):
    assert run(*JOB, "--plot", name)[0] == 0
    assert (folder / name).read_bytes().startswith(start)
    assert b"CreationDate" not in (folder / name).read_bytes()


def test_a_picture_leaves_out_an_hdi_that_is_out_of_reach(folder):
    assert run("--prior", "1e9999", "1e-9999", "--flips", "H", "--plot", "a.svg")[0] == 0
    assert "HDI" not in (folder / "a.svg").read_text("utf-8")


def test_only_what_is_asked_for_is_imported():
    script = f"""
import sys
from exactbeta.cli import main
main({JOB})
assert not {{"matplotlib", "exactbeta.derivation", "scipy.stats"}} & set(sys.modules)
main({JOB} + ["--plot", "coin.png"])
assert "matplotlib" in sys.modules and "matplotlib.pyplot" not in sys.modules
"""
    done = python("-c", script)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = python("-m", "exactbeta", *JOB, stdout=writing, PYTHONUNBUFFERED="")
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    "data",
    [
        ["--heads", "1e1", "--trials", "40"],
        ["--tails=30", "--trials=40.0"],
        ["--flips", "HTTT" * 10],
        ["--flips", *"HTTT" * 10],
        ["--flips", *["pass", "fail", "fail", "FAIL"] * 10, "--success", "PASS"],
        ["--flips", *["1,", "0,0", "0"] * 10, "--digits", "4"],
        ["--flips", "1, 0, 0, 0,\n" * 10],
    ],
)
def test_the_data_can_be_given_in_any_way(data):
    assert run("--prior", "6/2", "3.0", *data) == run(*JOB)


def test_it_prints_the_summary_of_the_api():
    summary = eb.infer(eb.beta(0.5, 0.5), heads=10**6, tails=3).summary(0.89, 25)
    arguments = "--prior 1/2 1/2 --heads 1e6 --tails 3 --mass 89% --digits 25".split()  # noqa: SIM905
    assert run(*arguments) == (0, f"{summary}\n", "")


def test_the_examples_in_the_help_run(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--help"])
    examples = [line.split()[1:] for line in capsys.readouterr().out.splitlines() if line.startswith("  exactbeta ")]
    assert stop.value.code == 0
    assert [run(*example)[0] for example in examples] == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--prior"),
        ("--prior 1", "expected 2 arguments"),
        ("--prior 1 1", "--flips"),
        ("--prior 1 1 --heads 3", "--tails"),
        ("--prior -1/2 1 --flips H", "a=-1/2 is not positive"),
        ("--prior 1 -1e3 --flips H", "b=-1000 is not positive"),
        ("--prior 1 -inf --flips H", "not finite"),
        ("--prior x 1 --flips H", "a='x' is not a number"),
        ("--prior 1 1 --heads -3 --tails 1", "heads=-3"),
        ("--prior 1 1 --heads 12 --trials 10", "heads=12 is more than trials=10"),
        ("--prior 1 1 --heads 1e19 --tails 1", "limit"),
        ("--prior 1 1 --flips=--", "flips"),
        ("--prior 1 1 --flips HXT", "position 1"),
        ("--prior 1 1 --flips H --heads 1", "both"),
        ("--prior 1 1 --flips H --mass 95", '"95%"'),
        ("--prior 1 1 --flips H --mass -5%", "mass=-1/20"),
        ("--prior 1 1 --flips H --digits 0", "digits=0"),
        ("--prior 1 1 --flips H --colour", "--colour"),
        ("--prior 1 1 --flips H --plot=", "no file name"),
    ],
)
def test_bad_input_gets_one_line(arguments, message):
    assert message in refusal(*arguments.split())


@pytest.mark.parametrize(
    ("picture", "document"),
    [
        ("old.png", "missing/new.tex"),
        ("old.png", "old.tex/new.tex"),
        ("old.png", "folder"),
        ("old.png", "new/"),
        ("old.png", "x" * 300),
        ("old.png", "a\0b"),
        ("old.png", "folder/../old.png"),
        ("old.png", "link"),
        ("old.png", "pipe"),
        ("new.png", "./new.png"),
        ("new.bmp", "old.tex"),
        ("new", "new.tex"),
        ("missing/new.png", "old.tex"),
    ],
)
def test_a_refused_output_leaves_every_file_as_it_was(folder, picture, document):
    for name in ("old.png", "old.tex"):
        (folder / name).write_text("old")
    (folder / "folder").mkdir()
    (folder / "link").symlink_to("old.png")
    os.mkfifo("pipe")
    before = set(folder.rglob("*"))
    refusal(*JOB, "--plot", picture, "--latex", document)
    assert set(folder.rglob("*")) == before
    assert (folder / "old.png").read_text() == (folder / "old.tex").read_text() == "old"


def test_a_file_is_replaced_through_its_link_and_keeps_its_mode(folder):
    (folder / "real.tex").touch(0o600)
    (folder / "link.tex").symlink_to("real.tex")
    assert run(*JOB, "--latex", "link.tex")[0] == 0
    assert (folder / "link.tex").is_symlink()
    assert (folder / "real.tex").stat().st_mode & 0o777 == 0o600
    assert r"\end{document}" in (folder / "real.tex").read_text("utf-8")


odd = st.sampled_from(
    ["", "--", "-", "0", "-0", "nan", "inf", "1/0", "1e-9999", "1e9999", "1e18", "½", "a\nb", "\udcff"]
)
words = odd | st.text("0123456789.e-/%, HT", max_size=6) | st.text(max_size=4).filter(lambda text: "-h" not in text)
options = st.sampled_from(["--prior", "--flips", "--heads", "--tails", "--trials", "--mass", "--digits"])


@settings(max_examples=300)
@given(st.tuples(words, words) | st.just(("3", "3")), st.lists(st.tuples(options, words, st.booleans()), max_size=2))
def test_any_arguments_give_a_summary_or_one_line(prior, changes):
    typed = [word for name, value, joined in changes for word in ([f"{name}={value}"] if joined else [name, value])]
    status, out, err = run(*JOB, "--prior", *prior, *typed)
    assert ("P(D)" in out and not err) if status == 0 else (status, out, len(err.splitlines())) == (2, "", 1)


@given(st.integers(1, 50), st.integers(1, 50), st.integers(0, 10**18), st.integers(0, 10**6))
def test_any_counts_give_the_conjugate_posterior(a, b, heads, tails):
    out = run("--prior", str(a), str(b), "--heads", f"{heads:,}", "--tails", str(tails))[1]
    assert f"beta({a + heads}, {b + tails})" in out
