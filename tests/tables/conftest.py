import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def messy():
    """`messy(seed, rows, classes)`: a frame with gaps, ties and awkward names, and noisy labels."""

    def make(seed, rows=120, classes=3, colours=("red", "Deep Blue", "O'Hara", "Zoë", "007")):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(
            {
                "length": rng.integers(0, 9, rows).astype(float),
                "Weight (kg)": rng.normal(50, 20, rows),
                "colour": rng.choice(colours, rows).astype(object),
                "sort": rng.choice(["a", "b", "c"], rows).astype(object),
                "flag": rng.integers(0, 2, rows).astype(float),
            }
        )
        hidden = (frame["length"] > 4) + 2 * (frame["colour"] == "red") + (frame["Weight (kg)"] > 60)
        codes = np.where(rng.random(rows) < 0.1, rng.integers(classes, size=rows), hidden % classes)
        labels = pd.Series(np.array(["no", ">50K", "Maybe so", "d"])[codes], name="label")
        frame = frame.mask(rng.random(frame.shape) < 0.1)
        frame.iloc[-1] = None
        return frame, labels

    return make
