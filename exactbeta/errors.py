"""The errors that exactbeta raises."""


class ExactBetaError(Exception):
    """The base of every error that exactbeta raises."""


class InvalidInput(ExactBetaError, ValueError):
    """An argument is unreadable or out of range, or the question has no answer for it."""


class DivisionByZero(InvalidInput, ZeroDivisionError):
    """An `Exact` was divided by a value that is exactly zero."""


class NotAnInteger(InvalidInput, TypeError):
    """Python's own protocol, such as that of `round`, needs an integer here."""


class ImpossibleData(ExactBetaError):
    """The prior gives the data probability zero, so there is no posterior."""


class NoClosedForm(ExactBetaError):
    """The value is not known to be a fraction or a formula, or is a formula where a number is needed."""


class Undecided(ExactBetaError):
    """A comparison or a rounding could be neither proved nor refuted."""


class TooLarge(ExactBetaError):
    """The request is past one of the stated limits."""


class Unprovable(Exception):
    """The formula is undefined, or of a kind that the prover does not read. Users see this as an undecided verdict."""
