"""The page's charts, as inline SVG. They are narrow enough to read on a phone."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ilp.logic.rows import Floats
from ilp.phrases import amount
from ilp.relations.window import spread
from ilp.search.curves import Curves

INK, MUTED, LINE, PAPER = "#1c2430", "#5d6878", "#d9dee6", "#fffffe"
POS, NEG = "#17806d", "#c8502b"
SERIES = ("#2f62c9", "#c98a12", "#8a56c2", "#17806e", "#c2477f", "#6b7a2a")
_THEMED = {
    colour: f"var(--{name})"
    for name, colour in dict(ink=INK, muted=MUTED, line=LINE, card=PAPER, pos=POS, neg=NEG).items()
}
"""Colours that follow the page's light or dark theme."""

_WIDTH = 4.6
_MOST_DOTS = 1500
_SKEW = 15
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": LINE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": LINE,
    "legend.frameon": False,
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in (("color", MUTED), ("major.size", 0))},
}


class Chart:
    def __init__(self, axes: Axes) -> None:
        self.axes, self.svg = axes, Markup()


@contextmanager
def chart(title: str, height: float, width: float = _WIDTH) -> Iterator[Chart]:
    """Draw on `axes` inside the block; `svg` is set on leaving it."""
    with matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": title}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, with its own fonts.
        figure = Figure((width, height), layout="constrained")
        drawn = Chart(figure.add_subplot())
        yield drawn
        text = io.StringIO()
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", transparent=True, bbox_inches="tight", metadata=metadata)
    drawn.svg = _inline(text.getvalue(), title)


def _inline(svg: str, title: str) -> Markup:
    """Fit to sit beside other charts in a page: no prologue, no page-wide style, no repeated ids."""
    svg = re.sub(
        r"<style.*?</style>|(?<=<g) id=\"[^\"]*\"", "", svg[svg.index("<svg ") + 4 :], flags=re.DOTALL
    )
    svg = re.sub(r"<[^<>]+>", lambda tag: re.sub(r"#\w{6}\b", lambda c: _THEMED.get(c[0], c[0]), tag[0]), svg)
    return Markup('<svg role="img" aria-label="{}"').format(title) + Markup(svg)


def shorten(text: object, most: int = 24) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def coverage_chart(clauses: Mapping[str, tuple[int, int]], names: tuple[str, str]) -> Markup:
    """A bar for each clause: what it gets right to one side, and wrong to the other."""
    right, wrong = zip(*clauses.values(), strict=True)
    with chart("Examples that each clause covers", 0.75 + 0.3 * len(clauses)) as drawn:
        axes = drawn.axes
        for counts, sign, colour, name in ((wrong, -1, NEG, names[1]), (right, 1, POS, names[0])):
            bars = axes.barh(
                list(clauses), [sign * count for count in counts], 0.62, color=colour, label=name
            )
            axes.bar_label(bars, [f"{count:,}" if count else "" for count in counts], padding=4)
        room = 0.18 * max(max(right) + max(wrong), 1)
        axes.set(xlim=(-max(wrong) - room * (0.15 + any(wrong)), max(right) + room), xticks=[])
        axes.set_ylim(len(clauses) - 0.4, -0.6)
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.spines[:].set_visible(False)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, handlelength=1, borderaxespad=0)
    return drawn.svg


def search_chart(paths: Mapping[str, Sequence[tuple[int, int]]]) -> Markup:
    """Each clause's (positives, negatives) as it grew. A good clause ends high on the left edge."""
    with chart("Positives and negatives covered as each clause grows", 3) as drawn:
        axes = drawn.axes
        for number, (name, points) in enumerate(paths.items()):
            colour = SERIES[number % len(SERIES)]
            pos, neg = zip(*points, strict=True)
            axes.plot(neg, pos, "o-", color=colour, label=name, markersize=4, linewidth=1.6, clip_on=False)
            axes.plot(neg[-1], pos[-1], "o", color=colour, markersize=9, clip_on=False, zorder=3)
        axes.set(xlabel="negatives covered", ylabel="positives covered")
        axes.set_xlim(left=0)
        axes.set_ylim(0, 1.1 * max(pos for points in paths.values() for pos, _ in points))
        _count_ticks(axes)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1.02), ncols=3, handlelength=1, borderaxespad=0)
    return drawn.svg


def roc_chart(curves: Mapping[str, Curves]) -> Markup:
    lines = {
        f"{shorten(name)}: AUC {each.auc:.3f}": ((0, *each.false_positive_rates), (0, *each.recalls))
        for name, each in curves.items()
    }
    return _curve_chart("ROC curve", lines, ("false positive rate", "recall"), "default")


def precision_chart(curves: Mapping[str, Curves]) -> Markup:
    """In steps, so that the area under it is the average precision."""
    lines = {
        f"{shorten(name)}: average {each.average_precision:.3f}": (
            (0, *each.recalls),
            (each.precisions[0], *each.precisions),
        )
        for name, each in curves.items()
    }
    return _curve_chart("Precision against recall", lines, ("recall", "precision"), "steps-pre")


def _curve_chart(
    title: str,
    lines: Mapping[str, tuple[Sequence[float], Sequence[float]]],
    labels: tuple[str, str],
    style: str,
) -> Markup:
    with chart(title, 3.4 + 0.2 * len(lines)) as drawn:
        axes = drawn.axes
        drawn_lines = [
            axes.plot(*points, color=colour, linewidth=1.8, drawstyle=style, clip_on=False)[0]
            for points, colour in zip(lines.values(), SERIES, strict=False)
        ]
        axes.set(xlabel=labels[0], ylabel=labels[1], xlim=(0, 1), ylim=(0, 1))
        axes.tick_params(pad=7)
        axes.grid(linewidth=0.6)
        axes.legend(
            drawn_lines,
            list(lines),
            loc="lower left",
            bbox_to_anchor=(0, 1.02),
            handlelength=1,
            borderaxespad=0,
        )
    return drawn.svg


def prediction_chart(truth: Floats, predicted: Floats) -> Markup:
    """A dot for each of some examples. A perfect prediction is on the diagonal."""
    shown = spread(len(truth), _MOST_DOTS)
    ends = float(min(truth.min(), predicted.min())), float(max(truth.max(), predicted.max()))
    with chart("Predicted against true values", 4.2) as drawn:
        axes = drawn.axes
        axes.plot(ends, ends, color=MUTED, linewidth=0.8)
        axes.plot(
            truth[shown],
            predicted[shown],
            "o",
            color=SERIES[0],
            markersize=3.5,
            alpha=0.45,
            markeredgewidth=0,
        )
        usual = float(np.quantile(np.abs(truth), 0.75))
        if (
            max(map(abs, ends)) > _SKEW * usual > 0
        ):  # A few large values would squeeze the rest into a corner.
            for set_scale, axis in ((axes.set_xscale, axes.xaxis), (axes.set_yscale, axes.yaxis)):
                set_scale("symlog", linthresh=10 ** np.floor(np.log10(usual)))
                axis.set_major_formatter(lambda x, _: amount(x))
        axes.set(xlabel="true", ylabel="predicted")
        axes.tick_params(pad=7)
        axes.grid(linewidth=0.6)
    return drawn.svg


def weights_chart(title: str, weights: Sequence[tuple[str, float]]) -> Markup:
    with chart(title, max(1.6, 0.4 + 0.25 * len(weights))) as drawn:
        axes = drawn.axes
        values = [weight for _, weight in weights]
        bars = axes.barh(range(len(values)), values, 0.62, color=[POS if w > 0 else NEG for w in values])
        axes.bar_label(bars, [f"{weight:.3g}" for weight in values], padding=3, fontsize=9)
        axes.set_yticks(range(len(values)), [shorten(name) for name, _ in weights], color=INK)
        room = 0.3 * (max(0, *values) - min(0, *values)) or 1
        axes.set(xlim=(min(0, *values) - room, max(0, *values) + room), xticks=[])
        axes.set_ylim(len(values) - 0.4, -0.6)
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.spines[:].set_visible(False)
    return drawn.svg


def epochs_chart(unit: str, errors: Sequence[int]) -> Markup:
    with chart(f"Errors in each epoch of the unit for {unit}", 2.1) as drawn:
        axes = drawn.axes
        marker = "o" if len(errors) <= 40 else ""
        axes.plot(
            range(1, len(errors) + 1), errors, marker=marker, color=SERIES[0], markersize=4, clip_on=False
        )
        axes.set(xlabel="epoch", ylabel="errors", ylim=(0, 1.1 * max(*errors, 1)))
        _count_ticks(axes)
    return drawn.svg


def _count_ticks(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axis.set_major_formatter("{x:,.0f}")
    axes.tick_params(pad=7)
    axes.grid(linewidth=0.6)
