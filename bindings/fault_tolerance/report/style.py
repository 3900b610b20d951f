# SPDX-License-Identifier: GPL-2.0-only
"""The look of the figures: the width of two columns, embedded fonts, colours that all can tell."""

from typing import Any

from matplotlib import font_manager, rc_context, ticker  # type: ignore[import]
from matplotlib.backends.backend_agg import FigureCanvasAgg  # type: ignore[import]
from matplotlib.colors import LinearSegmentedColormap, to_rgb  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

# Okabe and Ito's palette.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PINK = "#CC79A7"
SKY = "#56B4E9"
INK = "#222222"
GREY = "#8C8C8C"
PALE = "#D4D4D4"
COLOURS = (BLUE, ORANGE, GREEN, RED, PINK, SKY, INK, GREY)

WIDTH = 7.0

STYLE = {
    "text.parse_math": False,  # A dollar sign in a label is a dollar sign.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "savefig.dpi": 200,
    "font.size": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-6, 10),
    "grid.color": "#EAEAEA",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
}


class _PaperFigure(Figure):  # type: ignore[misc]
    """Embeds TrueType fonts wherever it is saved, since matplotlib chooses them only then."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context({"pdf.fonttype": STYLE["pdf.fonttype"]}):
            super().savefig(*arguments, **options)


def new_figure(height: float) -> Figure:
    return FigureCanvasAgg(_PaperFigure(figsize=(WIDTH, height), layout="constrained")).figure


def shades(colour: str) -> LinearSegmentedColormap:
    """From a tint that still shows on white, through the colour, to a dark shade."""
    tint = [0.6 + 0.4 * part for part in to_rgb(colour)]
    dark = [0.45 * part for part in to_rgb(colour)]
    return LinearSegmentedColormap.from_list(colour, [tint, colour, dark])


def legend_above(axes: Any, columns: int = 6) -> None:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncol=columns, borderaxespad=0.2)


def plain_ticks(axis: Any) -> None:
    """Numbers in place of the powers of a logarithmic axis, which would need mathtext."""
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter(ticker.NullFormatter())


def whole_ticks(axis: Any) -> None:
    axis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    plain_ticks(axis)


def can_draw(text: str) -> bool:
    """Whether the figures' font has every character."""
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    return all(font.get_char_index(ord(character)) for character in text)


def shorten(text: str, most: int = 28) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def to_label(text: str, most: int = 28) -> str:
    """A user's name for a legend, which hides those that start with an underscore."""
    drawn = "".join(c if c.isprintable() and can_draw(c) else "?" for c in shorten(text, most))
    return f" {drawn}" if drawn.startswith("_") else drawn
