"""How rules are likely to do on examples that they have not seen."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Estimate:
    method: Literal["validation", "length"]
    """From examples that were held out in training; or a lower bound, from what so many literals can fit."""
    accuracy: float
    balanced_accuracy: float
    majority: float
    """The accuracy of always giving the commonest class."""
    classes: int
    is_too_few: bool
    """The examples are too few for the fit to be trusted."""
    margin: float = 0
    """Two standard errors of a validated balanced accuracy."""
    auc: float | None = None
    is_of_later: bool = False
    """The examples that were held out are later than those that were learned from."""
