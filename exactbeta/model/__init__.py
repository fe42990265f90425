"""The public objects: they read arguments, ask `measure` or `floats`, and show the answers."""

from exactbeta.model import arguments
from exactbeta.model.bayes_table import COLUMNS, table_rows
from exactbeta.model.collection import Collection
from exactbeta.model.cost import is_quick_to_contrast, is_quick_to_predict, is_quick_to_search
from exactbeta.model.data_names import collection_name, data_label, data_name
from exactbeta.model.distribution import Distribution, checked
from exactbeta.model.elicitation import beta_from_mean, beta_from_mode, beta_from_quantiles
from exactbeta.model.flips import read_data
from exactbeta.model.inference import Inference, infer
from exactbeta.model.inferences import Inferences, infer_each, infer_running
from exactbeta.model.numerals import (
    brief,
    count_name,
    counted,
    decimal,
    decimal_cell,
    equation,
    interval_ends,
    notation_for,
    number_name,
    percent,
    significant,
)
from exactbeta.model.predictive import Predictive
from exactbeta.model.prior_names import LONGEST_LABEL, beta_name, book_name, component_name, family_of, prior_label
from exactbeta.model.priors import beta, discrete, mixture, piecewise, point
from exactbeta.model.progress_bar import progress
from exactbeta.model.quantity import Answer, Quantity, across_gap, exactly_on_arrays
from exactbeta.model.summary import densest_runs, region_name
from exactbeta.model.transform import Transform, Transformable, images

__all__ = [
    "COLUMNS", "LONGEST_LABEL", "Answer", "Collection", "Distribution", "Inference", "Inferences", "Predictive",
    "Quantity", "Transform", "Transformable", "across_gap", "arguments", "beta", "beta_from_mean", "beta_from_mode",
    "beta_from_quantiles", "beta_name", "book_name", "brief", "checked", "collection_name", "component_name",
    "count_name", "counted", "data_label", "data_name", "decimal", "decimal_cell", "densest_runs", "discrete",
    "equation", "exactly_on_arrays", "family_of", "images", "infer", "infer_each", "infer_running", "interval_ends",
    "is_quick_to_contrast", "is_quick_to_predict", "is_quick_to_search", "mixture", "notation_for", "number_name",
    "percent", "piecewise", "point", "prior_label", "progress", "read_data", "region_name", "significant", "table_rows",
]  # fmt: skip
