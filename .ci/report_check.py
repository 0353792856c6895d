"""Open reports of several kinds of run in Chromium, wide, narrow and as printed, and check their figures against DuckDB.

Usage: report_check.py BOARDMILL
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from report_browser import Tab, chromium
from report_figures import figure_faults

PROGRAM = sys.argv[1]
WIDTHS = [1280, 360]
PRINTED_WIDTH = 688  # A4 within the margins
LARGEST_BYTES = 600_000
NAME = "<img src=x onerror=alert(1)> & 'boards'.txt"

# The flags of a run, the charts that its report has at least, and words that it shows.
RUNS = {
    "single": ("princess -n 5000", 1, "census of all boards"),
    "rates": ("princess --s-rate 0%..99.9%:0.1% -n 5", 13, "census (exact)"),
    "sweep": ("cctv --cameras 1..8 --walls 0%..30%:10% -n 300", 15, "by cameras and walls"),
    "thousand": ("cctv --cameras 0..24 --walls 0..39 -n 3", 18, "1,000 settings"),
    "four": ("cctv --size 6,5x12 --cameras 2,6 --walls 1,20% --types 1,1122334455 -n 20", 19, "are pooled"),
    "timeouts": ("cctv --size 12,128 --cameras 2% --walls 0 --types 1 -n 3 --timeout 50ms", 4, "timed out"),
    "failed": ("princess --size 6,12 --group-size 7,40 -n 3 --memory 16MiB --timeout 2s", 4, "Share unsolved"),
    "large": ("cctv --size 64,1024 --cameras 10% --walls 20% -n 2", 5, "only the first 256 rows"),
    "huge": ("princess --size 3x60 --group-size 40,60 --min-s 0 -n 2", 3, "e+24"),
    "rooms": ("cctv --size 24 --layout uniform,rooms:2..16:2 --cameras 2%,5% -n 5", 15, "against layout"),
    "unfinished": ("cctv --cameras 1..3 -n 100 --shard 1/2", 4, "unfinished or still running"),
}

FIND_FAULTS = """(() => {
  const faults = [], root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page is ${root.scrollWidth} wide`);
  if (document.querySelector('script, [onerror]')) faults.push('it holds a script');
  for (const board of document.querySelectorAll('.boards svg'))
    if (board.getBoundingClientRect().width < 100) faults.push('a board is not drawn');
  for (const chart of document.querySelectorAll('.charts svg, .panels svg')) {
    const name = chart.ariaLabel, frame = chart.getBoundingClientRect();
    if (frame.width < 140 || frame.height < 90 || frame.left < 0 || frame.right > root.clientWidth)
      faults.push(`${name}: it is not laid out`);
    const labels = [...chart.querySelectorAll('text')].map(text => [text.textContent, text.getBoundingClientRect()]);
    if (labels.length < 3 || chart.querySelectorAll('path').length < 5) faults.push(`${name}: it is empty`);
    labels.forEach(([label, a], i) => {
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 || a.bottom > frame.bottom + 1)
        faults.push(`${name}: ${label} is cut off`);
      if (a.height < 9) faults.push(`${name}: ${label} is too small to read`);
      for (const [other, b] of labels.slice(0, i))
        if (a.left + 1 < b.right && b.left + 1 < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom)
          faults.push(`${name}: ${label} overlaps ${other}`);
    });
  }
  return faults;
})()"""

FIND_HIDDEN_CELLS = """[...document.querySelectorAll('.table')]
  .filter(box => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
  .map(box => `when printed, the table of ${box.parentNode.firstChild.textContent} does not fit`)"""

# A study that grew by a size, a seed and a larger -n. The last run repeats the first, and so replaces it.
SWEEP = "cctv --cameras 2%,4%,20% --walls 0 --types 1 --timeout 30ms"
STUDY = {
    "first": "--size 16 -n 5",
    "larger": "--size 96 -n 6",
    "reseeded": "--size 16 -n 7 --seed 2",
    "longer": "--size 16 -n 30",
}


def boardmill(*args: object) -> str:
    return subprocess.run([PROGRAM, "-q", *map(str, args)], stdout=subprocess.PIPE, text=True, check=True).stdout


def faults_of(tab: Tab, charts: int, words: str, *arguments: object) -> list[str]:
    page = Path(boardmill("report", *arguments).strip())
    faults = [f"it has {page.stat().st_size} bytes"] if page.stat().st_size > LARGEST_BYTES else []
    for width in WIDTHS:
        itself, *requests = tab.load(page, width)
        found = [f"it asks for {url}" for url in requests if not url.startswith("data:")]
        found += tab.evaluate(FIND_FAULTS)
        if (drawn := tab.evaluate("document.querySelectorAll('.charts svg, .panels svg').length")) < charts:
            found.append(f"it has {drawn} charts, expected {charts}")
        if words not in tab.evaluate("document.body.textContent"):
            found.append(f"it does not say {words!r}")
        faults += [f"{itself} at {width} pixels: {fault}" for fault in found]
    tab.call("Emulation.setEmulatedMedia", media="print")
    tab.load(page, PRINTED_WIDTH)
    faults += [f"{page}: {fault}" for fault in tab.evaluate(FIND_HIDDEN_CELLS)]
    tab.call("Emulation.setEmulatedMedia", media="")
    return faults


def main() -> None:
    faults = []
    with tempfile.TemporaryDirectory() as scratch, chromium() as tab:
        for name, (flags, charts, words) in RUNS.items():
            boardmill("run", *flags.split(), "-o", Path(scratch, name))
            faults += faults_of(tab, charts, words, Path(scratch, name))
        Path(scratch, NAME).write_text(boardmill("gen", "cctv", "--size", "6,30", "-n", 5))
        boardmill("run", "cctv", "--from", Path(scratch, NAME), "-o", Path(scratch, "own"))
        faults += faults_of(tab, 4, NAME + ":", Path(scratch, "own"))

        runs, figures = [Path(scratch, name) for name in STUDY], Path(scratch, "figures")
        for run, flags in zip(runs, STUDY.values(), strict=True):
            boardmill("run", *SWEEP.split(), *flags.split(), "-o", run)
        faults += faults_of(tab, 15, "at least", *runs, "--figures", figures)
        faults += figure_faults(figures, runs[1:], percentages=[2, 4, 20])
        of, where, figures = "(blind_spots - 100) / (height * width)", "id % 7 != 0", Path(scratch, "shares")
        faults += faults_of(tab, 12, "where " + where, *runs, "--figures", figures, "--of", of, "--where", where)
        faults += figure_faults(figures, runs[1:], [2, 4, 20], of, where)
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(RUNS) + 3} reports are sound at the widths {WIDTHS} and in print, and the figures equal DuckDB's")


if __name__ == "__main__":
    main()
