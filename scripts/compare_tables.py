"""Cross-validate the table learners beside scikit-learn's, on the same folds.

    python scripts/compare_tables.py FOLDER [--folds 10] [--learners id3 tree ...]

Each CSV or ARFF file in FOLDER is a table whose class is its `label` or `class` column, or else its last.
Prints mean accuracy, and the median CPU seconds of a fit with its encoding, as Markdown.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Perceptron
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from ilp.formats.tables.sheets import read_table
from ilp.sklearn import FoilClassifier, ID3Classifier, PerceptronClassifier


def encoded(numbers: Any, estimator: Any) -> Any:
    """scikit-learn's estimator behind the usual encoding of text and numbers."""
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (one_hot, make_column_selector(dtype_exclude="number")),
        (numbers, make_column_selector(dtype_include="number")),
    )
    return make_pipeline(columns, estimator)


LEARNERS: dict[str, Callable[[], Any]] = {
    "id3": ID3Classifier,
    "id3-textbook": lambda: ID3Classifier(textbook=True),
    "sklearn-tree": lambda: encoded(
        "passthrough", DecisionTreeClassifier(criterion="entropy", random_state=0)
    ),
    "perceptron": PerceptronClassifier,
    "sklearn-perceptron": lambda: encoded(make_pipeline(SimpleImputer(), StandardScaler()), Perceptron()),
    "foil": FoilClassifier,
}


def read(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    columns = {column.name: column.cells() for column in read_table(path).features}
    frame = pd.DataFrame(columns)
    label = next((name for name in frame if name.lower() in ("label", "class")), frame.columns[-1])
    return frame.drop(columns=label), frame[label]


def folds(
    make: Callable[[], Any], X: pd.DataFrame, y: pd.Series, count: int
) -> Iterator[tuple[float, float]]:
    """Each fold's accuracy and fit time."""
    for train, test in StratifiedKFold(count, shuffle=True, random_state=0).split(X, y):
        rows, classes, estimator = X.iloc[train], y.iloc[train], make()
        start = time.process_time()
        estimator.fit(rows, classes)
        seconds = time.process_time() - start
        yield estimator.score(X.iloc[test], y.iloc[test]), seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--learners", nargs="+", choices=LEARNERS, default=list(LEARNERS))
    parser.add_argument("--tables", default="*", metavar="PATTERN", help="only the files that match")
    args = parser.parse_args()
    paths = sorted(path for path in args.folder.glob(args.tables) if path.suffix in (".csv", ".arff"))
    if not paths:
        parser.error(f"no CSV or ARFF files in {args.folder}")

    def show(*cells: str) -> None:
        print("| " + " | ".join(cells) + " |", flush=True)

    show("Table", *args.learners)
    show(*["---"] * (len(args.learners) + 1))
    accuracies = []
    for path in paths:
        X, y = read(path)
        results = [np.array(list(folds(LEARNERS[name], X, y, args.folds))) for name in args.learners]
        accuracies.append([result[:, 0].mean() for result in results])
        show(path.stem, *(f"{r[:, 0].mean():.3f} ({np.median(r[:, 1]):.2f} s)" for r in results))
    show("mean", *(f"{accuracy:.3f}" for accuracy in np.mean(accuracies, axis=0)))


if __name__ == "__main__":
    main()
