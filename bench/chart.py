"""Draws the whole jobs as an SVG bar chart, in colours that read on a light page and on a dark one."""

from html import escape

from report import duration
from result import Result

WIDTH, MARGIN, LABEL_WIDTH, FIGURE_WIDTH = 800, 12, 130, 220
LINE, BAR, GROUP_GAP, TOP = 20, 13, 8, 30
STYLE = (
    "text { font: 13px system-ui, -apple-system, 'Segoe UI', 'DejaVu Sans', sans-serif; fill: #767d86 } "
    ".strong { font-weight: 600 } .ahead { fill: #2f81f7 } .behind { fill: #d1742f } line { stroke: #767d86 }"
)
TITLES = {
    "csv-to-parquet": "CSV to Parquet",
    "parquet-to-csv": "Parquet to CSV",
    "csv-to-arrow": "CSV to Arrow",
    "parquet-to-arrow": "Parquet to Arrow",
    "arrow-to-parquet": "Arrow to Parquet",
    "agg": "Group by",
}
CAPTION = "How many times faster lath is than the fastest peer; the line is 1x"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def bar(result: Result, y: int, left: int, scale: float) -> list[str]:
    length, side = result.ratio * scale, "ahead" if result.ratio >= 1 else "behind"
    times = f"{duration(result.seconds)}, {result.peer.split()[0]} {duration(result.peer_seconds)}"
    start = left + max(length, scale) + 6
    return [
        text(left - 8, y, result.job.partition("/")[2], ' text-anchor="end"'),
        f'<rect class="{side}" x="{left}" y="{y - BAR + 2}" width="{length:.1f}" height="{BAR}" rx="2"/>',
        text(start, y, f"{result.ratio:.1f}x", f' class="strong {side}"'),
        text(start + 48, y, times),
    ]


def draw(results: list[Result]) -> str:
    left = MARGIN + 2 * LABEL_WIDTH
    scale = (WIDTH - left - FIGURE_WIDTH - MARGIN) / max(result.ratio for result in results)
    shapes, y = [text(MARGIN, TOP - MARGIN, CAPTION)], TOP
    for kind, title in TITLES.items():
        shapes.append(text(MARGIN, y + LINE, title, ' class="strong"'))
        for result in results:
            if result.job.startswith(f"{kind}/"):
                y += LINE
                shapes += bar(result, y, left, scale)
        y += GROUP_GAP
    shapes.append(f'<line x1="{left + scale:.1f}" x2="{left + scale:.1f}" y1="{TOP}" y2="{y}"/>')
    size = f'width="{WIDTH}" height="{y + MARGIN}" viewBox="0 0 {WIDTH} {y + MARGIN}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" aria-label="{CAPTION}">'
    return "\n".join([head, f"<style>{STYLE}</style>", *shapes, "</svg>", ""])
