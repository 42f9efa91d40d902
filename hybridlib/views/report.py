"""A study's results as one HTML page that needs no network."""

import pandas as pd

from hybridlib.frontier import Frontier
from hybridlib.views import figures
from hybridlib.views.style import BLUE, GRID, INK, MUTED, literal

STYLE = f"""
body {{ max-width: 1160px; margin: 32px auto; padding: 0 24px; color: {INK}; background: white;
       font: 16px/1.5 Helvetica, Arial, sans-serif; }}
h1 {{ margin-bottom: 0; }}
h2 {{ margin: 32px 0 4px; font-size: 20px; }}
p {{ max-width: 800px; margin: 4px 0 12px; color: {MUTED}; }}
.wide {{ overflow-x: auto; }}
.summaries {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(280px, 1fr));
              gap: 16px; }}
.summaries div {{ padding: 12px 16px; border-radius: 8px; background: #f5f7f9; font-size: 14px;
                  overflow-wrap: anywhere; }}
ul {{ margin: 6px 0 0; padding-left: 18px; }}
table {{ width: 100%; border-collapse: collapse; font-size: 13px;
        font-variant-numeric: tabular-nums; }}
th, td {{ padding: 5px 6px; border-bottom: 1px solid {GRID}; text-align: right; }}
thead th {{ border-bottom: 2px solid {INK}; }}
th:first-child, .words {{ text-align: left; }}
.hybrid {{ background: #eef6fb; }}
.best {{ color: {BLUE}; font-weight: bold; }}
small {{ display: inline-block; width: 1.2em; font-size: 10px; }}
"""


def report_html(frontier: Frontier, table: pd.DataFrame) -> str:
    """The page for a frontier, and for the table from `study.compare(frontier.picks())`."""
    study, picks = frontier.study, frontier.picks()
    title = literal(f"Pareto-efficient hybrids on {study.data.name}")
    figure = figures.frontier(frontier, "test", picks).to_html(
        full_html=False,
        include_plotlyjs=True,
        div_id="frontier",
        config={
            "displaylogo": False,
            "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
        },
    )
    genes = frontier.table.iloc[[pick.index for pick in picks], :-6]  # without the objectives
    genes = genes.set_axis([pick.name for pick in picks])
    summaries = [repr(each).split("\n  ") for each in (study.data, study, frontier)]
    summaries[1] += study.notes
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{STYLE}</style>
<h1>{title}</h1>
<p>Each hybrid blends the constituents' scores. The search and the choice of picks used the
validation split alone, so the test figures below are held out.</p>
<div class="summaries">{"".join(map(_summary, summaries))}</div>
<h2>The frontier</h2>
<p>Hover over a point for its figures. Drag to zoom in, and double-click to zoom out.</p>
<div class="wide">{figure}</div>
<h2>The comparison ({literal(table.columns.name)})</h2>
<p>The highest figure in each column is bold. ▲ and ▼ mark a figure that is higher or lower than
that of the constituent under “versus”, by a paired test at 95%. Precision differs exactly where
recall does.</p>
{_table(table, decimals=4, bold=True)}
<h2>The picks' weights</h2>
{_table(genes, decimals=2, bold=False)}
</html>
"""


def _summary(lines: list[str]) -> str:
    first, *rest = map(literal, lines)
    return f"<div><b>{first}</b><ul>{''.join(f'<li>{line}</li>' for line in rest)}</ul></div>"


def _table(table: pd.DataFrame, decimals: int, bold: bool) -> str:
    """The table in HTML, with its `significant` column turned into marks beside the figures."""
    numbers = table.select_dtypes("number")
    head = "".join(f"<th>{literal(column)}<small></small></th>" for column in numbers)
    head += '<th class="words">versus</th>' * ("versus" in table)
    rows = []
    for name, row in table.iterrows():
        marks = {mark[1:]: mark[0] for mark in row.get("significant", "").split()}
        cells = [f"<th>{literal(name)}</th>"]
        for column, values in numbers.items():
            kind = "best" if bold and row[column] == values.max() else ""
            value = f"{row[column]:z.{decimals}f}".replace("-", "−")
            cells.append(f'<td class="{kind}">{value}<small>{marks.get(column, "")}</small></td>')
        if "versus" in table:
            cells.append(f'<td class="words">{literal(row["versus"])}</td>')
        rows.append(f'<tr class="{"hybrid" if row.get("versus") else ""}">{"".join(cells)}</tr>')
    body = f"<thead><tr><th>method</th>{head}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return f'<div class="wide"><table>{body}</table></div>'
