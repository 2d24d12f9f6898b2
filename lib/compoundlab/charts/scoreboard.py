"""The chart of a `Scoreboard`."""

from compoundlab.charts.correlations import shown_p
from compoundlab.charts.drawing import heading
from compoundlab.charts.figure import Figure, charted, drawn
from compoundlab.charts.forest import Row, draw_forest
from compoundlab.charts.labels import shortened
from compoundlab.composition.scoreboard import Scoreboard

_MEASURES = {"f1": ("F1", "z.3f"), "kappa": ("κ", "z.2f"), "score": ("score", ".1f")}


@charted
def scoreboard_chart(found: Scoreboard) -> Figure:
    (title, form), table = _MEASURES.get(found.measure, (found.measure, ".0%")), found.table
    further = {"n": "{:,}".format, "coverage": "{:.0%}".format, "p": shown_p, "published": f"{{:{form}}}".format}
    shown = {name: show for name, show in further.items() if name in table and table[name].count()}
    rows, group = [], ""
    for record in table.iter_rows(named=True):
        if record["group"] != group:
            group, blank = record["group"], [""] * (1 + len(shown))
            rows.append(Row(shortened(group, 320, 13), 0, 0, 0, blank, True, True, is_heading=True))
        value, low, high = (record[name] for name in (found.measure, "low", "high"))
        cells = [f"{value:{form}} ({low:{form}} to {high:{form}})"]
        cells += ["" if record[name] is None else show(record[name]) for name, show in shown.items()]
        rows.append(Row(shortened(record["name"], 320, 13), value, low, high, cells, published=record.get("published")))
    headers = [title, *shown]
    least, most = -0.5 if min(table[found.measure]) < 0 else 0, 100 if found.measure == "score" else 1
    scores = draw_forest(rows, headers, "g", least=least, most=most)
    return drawn([heading(found.title, found.about, scores.width)], [scores])
