"""Write api.md from the docstrings: `python docs/make_api.py`. A test fails when the page is out of date."""

import inspect
from pathlib import Path

import exactbeta as eb
from exactbeta import testing

SECTIONS = {
    "Priors": ["beta", "point", "discrete", "piecewise", "mixture"],
    "Elicitation": ["beta_from_mean", "beta_from_mode", "beta_from_quantiles"],
    "Inference": ["infer", "Inference", "Distribution", "Predictive", "Transform"],
    "Several inferences": ["infer_each", "infer_running", "Inferences"],
    "Numbers": ["Exact"],
    "Hypotheses": ["bayes_factor", "compare_models", "Comparison", "rope_decision"],
    "Several proportions": [
        "prob_greater",
        "prob_best",
        "expected_loss",
        "difference",
        "ratio",
        "odds_ratio",
        "Contrast",
    ],
    "Planning": ["design", "Plan", "Outcome", "sample_size", "SampleSize", "rules"],
    "Derivations": ["derive", "Derivation", "Step", "latex_document"],
    "Tables": ["Table"],
    "Pictures": ["plot"],
    "`exactbeta.testing`": ["assert_equal", "assert_digits", "assert_density", "assert_derivation"],
    "Errors": ["ExactBetaError", "InvalidInput", "ImpossibleData", "NoClosedForm", "Undecided", "TooLarge"],
}
INTRO = """# API

Generated from the docstrings by `python docs/make_api.py`; `help()` on a name adds a worked example.
`theta` is the sympy symbol for θ. A scalar or a symbol passed to a question gives an `Exact`, and a list or an array
gives a float64 array.
"""


def prose(thing):
    return inspect.getdoc(thing).partition(">>>")[0].strip().replace("*", r"\*")


def signature(name, function):
    parameters = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
    return f"{name}{inspect.Signature([p for p in parameters if p.name != 'self'])}"


def entry(name):
    thing = getattr(testing if name.startswith("assert_") else eb, name)
    if inspect.ismodule(thing):
        functions = {f"{name}.{each}": getattr(thing, each) for each in thing.__all__}
        return "\n".join(f"### `{signature(label, each)}`\n\n{prose(each)}\n" for label, each in functions.items())
    if not inspect.isclass(thing):
        return f"### `{signature(name, thing)}`\n\n{prose(thing)}\n"
    rows = []
    for member in dir(thing):
        value = getattr(thing, member)
        if (
            member[0] != "_"
            and not issubclass(thing, Exception)
            and (inspect.isfunction(value) or hasattr(value, "__get__"))
        ):
            label = signature(member, value) if inspect.isfunction(value) else member
            text = (
                " ".join(prose(value).split()).replace("|", r"\|") if value.__doc__ or inspect.isfunction(value) else ""
            )
            rows += [f"| `{label}` | {text} |\n"] if text else []
    return f"### `{name}`\n\n{prose(thing)}\n" + ("\n| member | |\n|---|---|\n" + "".join(rows) if rows else "")


def page():
    return "\n".join([INTRO, *(f"## {title}\n\n" + "\n".join(map(entry, names)) for title, names in SECTIONS.items())])


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(page(), encoding="utf-8")
