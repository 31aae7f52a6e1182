import html
import json
import os
import pickle
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pandas as pd
import pytest

import ilp

pytest.importorskip("matplotlib")

NASTY = "</pre><script>$x$ & <img src=x>"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(text)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data if self.tags[-1:] != ["style"] else ""


@pytest.fixture(scope="module")
def pages(path, uncle, tmp_path_factory):
    table = tmp_path_factory.mktemp("report") / "table.csv"
    rows = (f"{NASTY if n % 2 else 'plain'},{n},{NASTY if n % 2 else 'no'}\n" for n in range(12))
    table.write_text(f"{NASTY},size,ok\n" + "".join(rows) + f"{NASTY},1,no\n", encoding="utf-8")
    nasty = ilp.load(table, target="ok")
    with nasty.background:
        return {
            "greedy": ilp.html_report(ilp.learn(path, search="greedy", trace=True), path),
            "default": ilp.html_report(ilp.learn(path, trace=True), path),
            "by hand": ilp.html_report(
                "uncle(X,Y) :- male(X), parent(G,X), parent(G,P), parent(P,Y).", uncle
            ),
            **{
                name: ilp.html_report(ilp.learn(nasty, name, trace=True), nasty)
                for name in ("id3", "perceptron")
            },
        }


def test_each_rule_has_its_sentence(pages):
    assert (
        "Start has a path to End if Start has an edge to End. path(Start,End)" in Page(pages["default"]).text
    )
    assert "X is an uncle of Y if X is male" in Page(pages["by hand"]).text


def test_a_databases_schema_is_drawn():
    rows = range(40)
    tables = {
        "people": {"person_id": list(rows), "tall": [str(n % 2) for n in rows]},
        NASTY: {"person_id": list(rows), "size": [n % 2 * 10 + n % 3 for n in rows], "colour": ["red"] * 40},
        "towns": {"name": ["york", "bath"], "area": [3, 4]},
    }
    task = ilp.load({name: pd.DataFrame(each) for name, each in tables.items()}, target="people.tall")
    html = ilp.html_report(ilp.learn(task), task)
    assert "ALTER TABLE" not in html and "script" not in Page(html).tags and html.count('class="join"') == 1
    assert re.findall(r'class="(read|target)" x="12" y="\d+">(\w+)', html) == [
        ("target", "tall"),
        ("read", "size"),
    ]


def test_the_search_shows_the_textbooks_sums(pages):
    text = Page(pages["greedy"]).text
    assert "6 \N{MULTIPLICATION SIGN} (log₂ 6/6 \N{MINUS SIGN} log₂ 10/30) = 9.51" in text
    assert re.search(r"\\\+ edge\(_,A\) chosen 33 ?4\.75.* edge\(A,C\) 410 ?3\.11", text)
    assert "path(C,B) chosen" in Page(pages["default"]).text


def test_errors_come_with_proofs_and_failures(pages):
    text = Page(pages["by hand"]).text
    assert "uncle(carl,laura) by clause 1 male(carl) fact" in text
    assert "clause 1 stops at literal 4 with X = carl, Y = tessa" in text


def test_models_are_drawn(pages):
    def charts(name):
        return " ".join(value for key, value in Page(pages[name]).attributes if key == "aria-label")

    assert "The decision tree" in charts("id3")
    assert "Weights of the unit" in charts("perceptron") and "Errors in each epoch" in charts("perceptron")
    assert "run on 13 rows: 1 error" in Page(pages["id3"]).text


def test_pages_load_nothing_and_keep_text_as_text(pages):
    for text in pages.values():
        page = Page(text)
        assert {"script", "img", "link", "iframe"}.isdisjoint(page.tags)
        assert all(value.startswith("#") for key, value in page.attributes if key.endswith(("href", "src")))
        assert not re.search(r"url\((?!#)|@import", text)
    assert NASTY in Page(pages["id3"]).text
    assert "$x$" in "".join(re.findall(r"<text.*?</text>", pages["id3"]))


@pytest.mark.slow
def test_pages_fit_a_phone_and_a_desktop_in_chromium(pages, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    frames = "".join(
        f'<iframe width="{width}" height="900" srcdoc="{html.escape(page)}"></iframe>'
        for page in pages.values()
        for width in (360, 1280)
    )
    probe = """
    function measure(frame) {
        const all = selector => [...frame.contentDocument.querySelectorAll(selector)];
        all("details").forEach(each => each.open = true);
        const heights = all("svg text").map(text => text.getBoundingClientRect().height);
        return [frame.contentDocument.documentElement.scrollWidth - frame.width, Math.min(...heights)];
    }
    onload = () => document.body.textContent = JSON.stringify([...document.body.children]
        .filter(each => each.contentDocument).map(measure));
    """
    (tmp_path / "frames.html").write_text(
        f"<meta charset=utf-8>{frames}<script>{probe}</script>", encoding="utf-8"
    )
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update", "--dump-dom"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    done = subprocess.run(
        [chromium, *flags, (tmp_path / "frames.html").as_uri()], capture_output=True, text=True, timeout=120
    )
    measured = json.loads(re.search(r"<body>(.*)</body>", done.stdout)[1])
    assert len(measured) == 2 * len(pages)
    assert all(overflow <= 0 and smallest_label >= 8 for overflow, smallest_label in measured), measured


def test_the_command_reports_even_when_nothing_is_learned(run, tmp_path):
    status, _, _ = run("learn", "t.pl", "--report", "r.html", files={"t.pl": "q(z). pos(p(a)). neg(p(b))."})
    assert status == 1
    assert "Nothing was learned for p/1" in Page((tmp_path / "r.html").read_text()).text


@pytest.mark.parametrize("arguments", [("--report", "t.pl"), ("--report", "x", "-o", "x")])
def test_a_report_replaces_no_other_file(run, tmp_path, arguments):
    assert run("learn", "t.pl", *arguments, files={"t.pl": "q(a). pos(p(a))."})[0] == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["q(a). pos(p(a))."]


def test_a_theory_displays_in_a_notebook(path):
    theory = pickle.loads(pickle.dumps(ilp.learn(path)))
    text = Page(theory._repr_html_()).text
    assert "Start has a path to End if Start has an edge to End." in text
    assert "6 positives" in text
