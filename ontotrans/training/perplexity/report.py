"""The comparison as one HTML page that needs no other file and no script."""

import html
import math
import re
from collections.abc import Iterable, Sequence

from ontotrans.files.text import writable
from ontotrans.training.perplexity.measuring import UNIFORM_WEIGHT, Comparison, HardLabel, Measures
from ontotrans.training.perplexity.table import HEADINGS, figure, rows_of

_STYLE = """
:root { color-scheme: light dark; --ink: #1c2330; --paper: #fff; --faint: #586174;
  --line: #d9dde5; --best: #1760b8; --other: #7d879a; --mark: #ffe2a3; }
@media (prefers-color-scheme: dark) { :root { --ink: #e5e9f0; --paper: #15191f; --faint: #a3acbd;
  --line: #39414f; --best: #6cb0ff; --mark: #6b4d0b; } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 58rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.25; } h2 { font-size: 1.2rem; margin: 2.2rem 0 .4rem; }
h3 { font-size: 1rem; margin: 1.5rem 0 .2rem; }
.note, dd { color: var(--faint); font-size: .9rem; margin: 0 0 .5rem; }
dt { font-size: .9rem; font-weight: 600; }
svg { display: block; width: 100%; overflow: visible; font-size: 14px; fill: var(--ink); }
svg line { stroke: var(--line); } svg .tick { fill: var(--faint); font-size: 12px; }
svg circle { fill: var(--other); } svg .best { fill: var(--best); }
.wide { overflow-x: auto; overflow-wrap: normal; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--line); text-align: right; }
th { font-size: .85rem; color: var(--faint); vertical-align: bottom; }
tr > :first-child { text-align: left; padding-left: 0; } td + td { white-space: nowrap; }
mark { background: var(--mark); color: inherit; border-radius: 2px; }
"""
_ROW_HEIGHT = 46
# Percent of the chart's width that stays free at each end, for the outermost numbers.
_MARGIN = 4
# Text in a chart does not wrap, and this much fits on a phone.
_LONGEST_NAME = 30
_PREFIXED = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


def html_report(comparison: Comparison, text_name: str, language: str) -> str:
    name = _text(text_name)
    hardest = (
        f"<h3>{_text(model.name)}</h3>\n{_hardest_table(model, language)}"
        for model in comparison.models
    )
    rows = ([_text(cell) for cell in row] for row in rows_of(comparison))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Perplexity of {name}</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>Which corpus is closest to {name}?</h1>
<p>{_verdict(comparison.models)}
The text has {comparison.lines:,} lines and {comparison.words:,} tokens.</p>
<h2>Perplexity on the shared vocabulary</h2>
<p class="note">Further left is closer. The scale is logarithmic.</p>
{_chart(comparison.models)}
<h2>All figures</h2>
<div class="wide">{_table(HEADINGS, rows)}</div>
<dl>
<dt>shared perplexity</dt>
<dd>Ranks the models. Each is mixed with {UNIFORM_WEIGHT:.0%} of a uniform distribution over the
{comparison.shared_vocabulary:,} words of the text and of all models, so an unknown word costs each
the same, and more than a known one. Ends of lines do not count.</dd>
<dt>logprob, perplexity</dt>
<dd>The text's log10 probability and perplexity under the model as it is. They flatter a small
model, which gives unknown words a high probability.</dd>
<dt>unknown, without unknown</dt>
<dd>The share of the text's tokens that the model does not know, and the perplexity of the
rest.</dd>
</dl>
<h2>The labels that each model finds hardest</h2>
<p class="note">Words that the model does not know are <mark>marked</mark>.</p>
{"".join(hardest)}
</body>
</html>
"""


def _text(text: str) -> str:
    """A file's name can hold bytes that are no characters."""
    return html.escape(writable(text))


def _verdict(models: Sequence[Measures]) -> str:
    best = [m.name for m in models if m.shared_perplexity == models[0].shared_perplexity]
    names = " and ".join(f"<strong>{_text(name)}</strong>" for name in best)
    if len(models) == 1:
        return f"{names} is the only model, so there is no ranking."
    return f"{names} {'are equally close' if best[1:] else 'is closest'}."


def _chart(models: Sequence[Measures]) -> str:
    """Dots, since the length of a bar means nothing on a logarithmic scale."""
    exponents = [math.log10(model.shared_perplexity) for model in models]
    low, high = math.floor(min(exponents)), math.floor(max(exponents)) + 1
    bottom = _ROW_HEIGHT * len(models)

    def across(exponent: float) -> str:
        return f"{_MARGIN + (100 - 2 * _MARGIN) * (exponent - low) / (high - low):.2f}%"

    steps = (1, 2, 5) if high - low <= 2 else (1,)
    ticks = [step * 10**power for power in range(low, high) for step in steps] + [10**high]
    marks = [
        f'<text class="tick" x="{across(math.log10(tick))}" y="{bottom + 14}" '
        f'text-anchor="middle">{_abbreviated(tick)}</text>'
        for tick in ticks
    ]
    for row, (model, exponent) in enumerate(zip(models, exponents, strict=True)):
        top, axis = row * _ROW_HEIGHT + 16, row * _ROW_HEIGHT + 30
        style = ' class="best"' if exponent == exponents[0] else ""
        marks.append(f'<line x1="{across(low)}" x2="{across(high)}" y1="{axis}" y2="{axis}"/>')
        for place in (across(math.log10(tick)) for tick in ticks):
            marks.append(f'<line x1="{place}" x2="{place}" y1="{axis - 5}" y2="{axis + 5}"/>')
        marks.append(
            f'<text x="{across(low)}" y="{top}">{_text(_shortened(model.name))}: '
            f'<tspan font-weight="600">{figure(model.shared_perplexity)}</tspan></text>'
            f'<circle{style} cx="{across(exponent)}" cy="{axis}" r="7"/>'
        )
    label = "Shared perplexity of each model; the table below has the figures"
    body = "\n".join(marks)
    return f'<svg role="img" aria-label="{label}" height="{bottom + 20}">\n{body}\n</svg>'


def _shortened(name: str) -> str:
    """A long name is a path, whose end says most."""
    return name if len(name) <= _LONGEST_NAME else "…" + name[1 - _LONGEST_NAME :]


def _abbreviated(number: int) -> str:
    return next((f"{number / size:g}{p}" for size, p in _PREFIXED if number >= size), str(number))


def _hardest_table(model: Measures, language: str) -> str:
    rows = (
        (f'<span lang="{_text(language)}">{_marked(x)}</span>', figure(x.shared_perplexity))
        for x in model.hardest
    )
    return _table(("label", "shared perplexity"), rows)


def _marked(label: HardLabel) -> str:
    if not label.unknown_words:
        return _text(label.text)
    patterns = (
        rf"(?<!\w){re.escape(word)}(?!\w)" if word[:1].isalnum() else re.escape(word)
        for word in sorted(label.unknown_words, key=len, reverse=True)
    )
    parts = map(_text, re.split(f"({'|'.join(patterns)})", label.text))
    return "".join(f"<mark>{part}</mark>" if i % 2 else part for i, part in enumerate(parts))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "\n".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody>\n</table>\n"
