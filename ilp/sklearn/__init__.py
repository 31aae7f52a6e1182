"""The table learners as scikit-learn estimators. They take data frames with text columns as they are."""

try:
    from sklearn.utils.validation import validate_data  # noqa: F401
except ImportError as error:
    raise ImportError(
        "ilp.sklearn needs scikit-learn 1.6 or later: `pip install scikit-learn`, or the extra [sklearn]"
    ) from error

from ilp.sklearn.classifiers import BoostClassifier, FoilClassifier, ID3Classifier, PerceptronClassifier
from ilp.sklearn.regressors import BoostRegressor, FoilRegressor

__all__ = [
    "BoostClassifier",
    "BoostRegressor",
    "FoilClassifier",
    "FoilRegressor",
    "ID3Classifier",
    "PerceptronClassifier",
]
