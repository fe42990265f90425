"""The stated limits. Past one of them a call raises `TooLarge`."""

import math

COUNT = 10**18
FRACTION_DIGITS = 5 * 10**7
DIGITS = 10**5
TYPED_EXPONENT = 10**4
COMPONENTS = 10**5
DEGREE = 1000
FACTORED_DEGREE = 10**7  # of a likelihood that is a product of powers
SUMMED_DEGREE = 5000  # of one that is a sum: censored counts, or betas for a test's accuracy
SUMMED_BITS = 6 * 10**8  # of all the coefficients that such a sum is made from
EXPANDED_BITS = 2**31  # of all the coefficients, when a product of powers is multiplied out for a fraction
FORMULA_DEGREE = 30  # of a likelihood, beside symbols
SUMMED_TERMS = 10**4  # of a sum in a formula
SHAPE_EXPONENT = 300  # for tails, quantiles and regions
SMALLER_SHAPE_EXPONENT = 40
FORMULA_LENGTH = 10**4  # characters of an answer given as text
FORMULA_DEPTH = 100  # parts of it that are open at once
ARMS = 100
INFERENCES = 10**5  # made by one call
BREAK_PAIRS = 10**6  # pairs of atoms or intervals in a quantile of a difference or ratio
COUNTED_FLIPS = 10**4  # of a predictive whose counts are gone through one by one
SURVEYED_PAIRS = 16  # of pieces, in a search for the peaks of a contrast
SURVEYED_VALUES = 4000  # integrals in that search
SERIES_TERMS = 1200  # for a moment of a difference on another scale
SURVEY_ROUNDS = 12
SECANT_STEPS = 40
LOG_RANGE = 10**4  # of the logit of a contrast's mode, or of an end of its region

# Planning. Each pair is for one arm and for two, and a size is that of an arm.
LOOKS = 10**4
ONE_LOOK = 10**9, 10**6
SEVERAL_LOOKS = 10**4, 1000
TRIED_OUTCOMES = 10**6  # at one look, by a rule that is not known to be monotone
SCANNED_SIZES = 10**5, 10**4  # by default, in a search for a sample size
SCANNED_BY_TRIAL = 1000, 100  # the same, for a rule that is not known to be monotone

# Values found by search or by quadrature cost more for each digit.
QUANTILE_DIGITS = 10**4
INTEGRAL_DIGITS = 300
INTEGRAL_BITS = math.ceil(INTEGRAL_DIGITS * math.log2(10)) + 200  # the precision that those may take
