from types import SimpleNamespace

import networkx as nx
from lxml import html

from lexicon_builder.mining.domain import BELOW_THRESHOLD, Domain, Verdict
from lexicon_builder.mining.lexicon import Lexicon
from lexicon_builder.mining.settings import Settings
from lexicon_builder.reporting.html_report import html_report
from lexicon_builder.sources import Findings


def report_on(verdicts):
    domain = Domain(thresholds={"labels": 1})
    for verdict in verdicts:
        domain.add(verdict)
    graph = nx.DiGraph()
    graph.add_node("Tax", kept=True)
    lexicon = Lexicon((), 0, domain, graph, SimpleNamespace(name="A wiki"), Settings())
    return html.fromstring(html_report(Findings(Settings(), mined=lexicon), None))


def test_a_category_that_a_later_step_keeps_is_shown_as_kept():
    below = [Verdict(name, "labels", 1, BELOW_THRESHOLD) for name in ("Tax", "Sport")]
    page = report_on([*below, Verdict("Tax", "subcategory", parent="Finance")])
    assert page.xpath("//tr[@class='rejected']/td[1]/text()") == ["Sport"]
    assert "kept as a subcategory; here: not above" in page.text_content()


def test_a_long_ranking_loses_its_weakest_categories_and_says_so():
    page = report_on(Verdict(f"C{n}", "labels", 3000 - n) for n in range(2005))
    assert page.xpath("//tr[@class='kept']/td[1]/text()") == [f"C{n}" for n in range(2000)]
    assert "and 5 more" in page.text_content()
