"""Draw the tables of `make bench` as a chart: chart.py OUTPUT.svg < TABLES"""

import sys

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

COLOURS = {"fftk": "#c2410c", "FFTW": "#64748b", "Wide FFTW": "#334155", "MKL": "#b6c2d2"}
Speeds = dict[str, list[float]]


def read_speeds(lines: list[str], precision: str) -> Speeds:
    rows = ([cell.strip() for cell in line.split("|")[1:]] for line in lines)
    return {
        row[0]: [float(cell or "nan") for cell in row[2 : 2 + len(COLOURS)]]
        for row in rows
        if len(row) > 2 + len(COLOURS) and row[1] == precision
    }


def draw(axes: Axes, speeds: Speeds, title: str) -> None:
    height = 0.8 / len(COLOURS)
    for index, (name, colour) in enumerate(COLOURS.items()):
        places = [row + (index - (len(COLOURS) - 1) / 2) * height for row in range(len(speeds))]
        axes.barh(places, [row[index] for row in speeds.values()], height, color=colour, label=name)
    axes.set_yticks(range(len(speeds)), list(speeds))
    axes.set(title=title, xlabel="GFLOP/s on one thread", ylim=(len(speeds) - 0.4, -0.6))
    axes.set_axisbelow(True)
    axes.grid(axis="x", color="#e5e7eb")
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    lines = sys.stdin.readlines()
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fftk", "font.size": 9})
    figure, panels = plt.subplots(1, 2, sharey=True, figsize=(9, 9), layout="constrained")
    for axes, precision in zip(panels, ("single", "double")):
        draw(axes, read_speeds(lines, precision), f"{precision.capitalize()} precision")
    panels[1].legend(loc="center right", frameon=False)
    figure.savefig(sys.argv[1], metadata={"Date": None})


if __name__ == "__main__":
    main()
