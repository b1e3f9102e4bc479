"""The pages, in real Chromium and Firefox. Each opens only files that these tests write."""

import os
import re
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright
from test_show import EXAMPLES, HOSTILE, OCTAVE, PYTHON

from pyport.api import octave_side
from pyport.commands.pages import report_page
from pyport.core.allowance import Allowance
from pyport.course.files import ORIGINALS
from pyport.course.names import SYNONYMS
from pyport.parity.check import check_ports
from pyport.parity.judge import Options
from pyport.view.report import Report

ROOT = Path(__file__).parents[2]
RECORDING = ROOT / "tests/fixtures/housing-format-1.npz"
NOTEBOOK = EXAMPLES / "class/b.ipynb"
PHONE = {"width": 360, "height": 700}
NORMALIZE = """\
def normalize(X):
    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=1)
    Z = (X - mu) / sigma
    return Z, mu, sigma
"""
DESCENT = """\
def descend(X, y, theta, alpha, iterations):
    m, n = X.shape
    costs = []
    for i in range(iterations):
        H = X @ theta - y
        theta = theta - alpha * (X.T @ H) / m
        costs.append(((X @ theta - y) ** 2).sum() / (2 * m))
    return theta, costs
"""
LATE = DESCENT.replace("        H =", "        if i == 700:\n            alpha *= 200\n        H =")
STOPPED = DESCENT.replace("    return", "        if i == 748:\n            break\n    return")

side_of = cache(lambda path: octave_side(path, (), 60))


def report_on(reference, ports, **options):
    engine, references, recorded = side_of(reference)
    results = check_ports(references, ports, Options(30, **options), SYNONYMS)
    return Report(engine, references, results, recorded=recorded)


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    """page_of(original, port) is the address of its page. A port is a path, or its text."""

    @cache
    def page_of(original, port, allowed=Allowance()):  # noqa: B008
        folder = tmp_path_factory.mktemp("page")
        if isinstance(port, str):
            (folder / "port.py").write_text(port, encoding="utf-8")
            port = folder / "port.py"
        reference = ORIGINALS / f"{original}.m" if isinstance(original, str) else original
        report = report_on(reference, [port], evidence=True, allowed=allowed)
        (folder / "page.html").write_bytes(report_page(report, reference))
        return (folder / "page.html").as_uri()

    return page_of


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser):
    """Open a page. It may ask for nothing but itself."""
    pages, requests = [], set()

    def visit(address, **options):
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("request", lambda request: requests.add(request.url))
        page.goto(address if isinstance(address, str) else address.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert all(re.match(r"file:.*\.html", url) for url in requests)


def values(row):
    """(Octave's, Python's) for each line of values on show."""
    return [
        tuple(line.locator(f".{side}").inner_text() for side in ("octave", "python"))
        for line in row.locator(".values:visible").all()
    ]


def numbers(text):
    return re.findall(
        r"-?\d[\d.]*(?:e[-+]\d+)?", re.split("size|shape|from", text.split(" = ")[1])[0]
    )


@pytest.fixture(scope="module")
def course_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "page.html"
    subprocess.run([sys.executable, "-m", "pyport", "show", "--html", path], check=True)
    return path


def test_the_courses_page_with_scripts_off(visit, course_page):
    page = visit(course_page.as_uri() + "#meanNormalization-m13", java_script_enabled=False)
    assert course_page.stat().st_size < 1_000_000 and str(ROOT) not in page.content()
    row = page.locator(".row:target").inner_text()
    assert row.count("794.70") == 2 and "agree" in row and "Line 13. Octave's std" in row
    assert page.locator("polyline").count() == 2 and page.locator("b.differ").count() == 0
    assert "harmless rounding" in page.inner_text("figure")

    theta = page.locator("#gradientDescentMulti-m15 .values:visible")
    assert theta.inner_text().count("340412.56") == 2
    page.locator("#gradientDescentMulti input:checked").focus()
    page.keyboard.press("ArrowRight")  # from the last pass, round to the first
    assert theta.inner_text().count("3404.1266") == 2


@pytest.mark.parametrize("scheme, paper", [("light", "255"), ("dark", "17")])
def test_on_a_phone_each_line_names_its_language(visit, course_page, scheme, paper):
    page = visit(course_page, viewport=PHONE, color_scheme=scheme)
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate(background).startswith(f"rgb({paper},")
    sides = page.locator("#meanNormalization-m13 :is(.octave, .python):visible")
    tags = sides.evaluate_all("all => all.map(e => getComputedStyle(e, '::before').content)")
    assert tags == ['"oct"', '"py"'] * 2
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


@pytest.mark.parametrize("verb", ["check", "show"])
def test_the_marked_row_is_the_reports_in_a_notebook(visit, command, tmp_path, verb):
    done = command(verb, ORIGINALS / "meanNormalization.m", NOTEBOOK, "--html", "page.html")
    page = visit(tmp_path / "page.html")
    assert done.returncode == 1 and page.title() == "meanNormalization.m and b.ipynb"
    assert page.locator(".places dt").all_inner_texts() == [
        "meanNormalization.m:17",
        "b.ipynb, cell 2, line 2",
    ]
    row = page.locator(".marked")
    assert (
        row.locator(".n").all_inner_texts() == ["17", "2"] and page.inner_text(".cell") == "cell 2"
    )
    assert row.locator("mark").all_inner_texts()[:2] == ["0.13000987", "0.13141542"]
    assert "ddof=1" in row.inner_text() and "2104" not in row.inner_text()


def test_the_summary_has_the_call_the_cases_and_a_coloured_fix(visit, page_of):
    page = visit(page_of("meanNormalization", NOTEBOOK))
    assert re.search(r"(?s)Called as featureNormalize\(x\).*one of 7", page.inner_text(".result"))
    assert "ddof=1" in page.inner_text("ins") and "ddof" not in page.inner_text("del")
    colour = "e => getComputedStyle(e).color"
    assert len({page.locator(part).evaluate(colour) for part in ("ins", "del", ".fix")}) == 3


def test_the_mark_is_printed_even_without_backgrounds(visit, page_of):
    page = visit(page_of("meanNormalization", NOTEBOOK))
    page.emulate_media(media="print")
    row = page.locator(".marked")
    assert row.evaluate("e => getComputedStyle(e).borderLeft") == "2px solid rgb(179, 18, 31)"
    assert row.get_by_text("The report points here").is_visible()


def test_a_tiny_difference_shows_in_the_digits(visit, page_of):
    page = visit(page_of("meanNormalization", NORMALIZE.replace("/ sigma", "/ (sigma + 1e-8)")))
    [(octave, python)] = values(page.locator(".marked"))
    assert "differ" in python and numbers(octave)[-1] != numbers(python)[-1]
    assert len(set(page.locator(".marked mark").all_inner_texts())) == 2


@pytest.mark.parametrize("port", [DESCENT, LATE, STOPPED], ids=["right", "late", "stopped"])
def test_in_every_pass_the_marks_fit_the_numbers(visit, page_of, port):
    page, compared = visit(page_of("gradientDescentMulti", port)), 0
    for choice in page.locator("input").all():
        choice.check()
        lines = page.locator(".values:visible:has(b)")
        for octave, python in lines.evaluate_all(
            "a => a.map(e => [...e.children].map(c => c.innerText))"
        ):
            assert (numbers(octave) == numbers(python)) == ("agree" in python)
            compared += 1
    assert compared > 20 and "break" not in "".join(page.locator(".values").all_text_contents())


def test_a_right_port_in_its_own_style_has_nothing_red(visit, page_of):
    page = visit(page_of("gradientDescentMulti", DESCENT))
    assert page.locator(".marked, b.differ, mark").count() == 0
    sizes = values(page.locator(".row", has_text="m, n = X.shape"))
    assert [(a[:5], b[:5]) for a, b in sizes] == [("m = 4", "m = 4"), ("n = 3", "n = 3")]
    page.get_by_label("5", exact=True).check()
    [(octave, python)] = values(page.locator(".row", has_text="costs.append"))
    assert octave.startswith("J_history(3:5)") and python.startswith("costs[2:5]")


def test_a_late_fault_opens_on_its_pass_and_is_linked(visit, page_of):
    page = visit(page_of("gradientDescentMulti", LATE))
    assert page.inner_text("label:has(:checked)") == "701 (first difference)"
    quoted = page.locator(".places dd").last.inner_text()
    page.locator(".places a").last.click()
    assert quoted in page.inner_text(".row.marked:target")
    theta = page.locator("#gradientDescentMulti-m15")
    assert "alpha *= 200" in quoted and "differ" in values(theta)[-1][1]

    page.get_by_label("700").check()
    again = visit(page.url)  # the link has the pass, and still the row
    assert again.inner_text("label:has(:checked)") == "700" and again.locator(":target").count()
    assert "agree" in values(again.locator("#gradientDescentMulti-m15"))[-1][1]


def curve(page, language):
    points = page.get_attribute(f"polyline.{language}", "points").split()
    return list(zip(*(map(float, point.split(",")) for point in points), strict=True))


def test_a_diverging_curve_does_not_flatten_octaves(visit, page_of):
    page = visit(page_of("gradientDescentMulti", LATE), viewport=PHONE)
    assert page.locator("polyline:visible").count() == 3
    _, heights = curve(page, "octave")
    assert max(heights) - min(heights) >= 33
    curves, gaps = page.locator("figure p").all_inner_texts()
    assert "leaves this chart" in curves and "harmless rounding" in gaps and "pass 701" in gaps


def test_a_loop_that_stops_early_has_its_own_last_pass(visit, page_of):
    page = visit(page_of("gradientDescentMulti", STOPPED))
    assert "after the port has stopped" in page.inner_text("body")
    labels = page.locator("label").all_inner_texts()
    assert re.search(r"749 \(.*Python's last\).* 1500 \(Octave's last\)", " ".join(labels))
    page.get_by_label("1500").check()
    [(octave, python)] = values(page.locator("#gradientDescentMulti-m15"))
    assert "340412.56" in octave and not python
    assert max(curve(page, "octave")[0]) == 100 and max(curve(page, "python")[0]) == 49.9


def test_a_syntax_error_is_shown_in_its_code(visit, page_of):
    page = visit(page_of("meanNormalization", NORMALIZE.replace("/ sigma", "/ / sigma")))
    assert "Z = (X - mu) / / sigma" in page.inner_text(".fault")
    assert "return Z, mu, sigma" in page.inner_text(".marked .python")


def test_a_fault_in_a_helper_brings_the_helper_on_show(visit, page_of):
    port = NORMALIZE.replace("X.std(axis=0, ddof=1)", "spread(X)")
    page = visit(page_of("meanNormalization", f"{port}def spread(X):\n    return X.std(axis=0)\n"))
    page.locator(".places a").last.click()
    assert "return X.std(axis=0)" in page.inner_text(".row.marked:target")


def test_what_was_allowed_is_said(visit, page_of):
    port = NORMALIZE.replace("/ sigma", "/ (sigma + 1e-8)")
    page = visit(page_of("meanNormalization", port, Allowance(tolerance=1e-6)))
    assert "tolerance of 1e-06" in page.inner_text(".result.match")
    assert page.locator("b.differ").count() == 0


def assert_no_solution(text):
    lines = (
        line.strip() for file in ORIGINALS.glob("*.m") for line in file.read_text().split("\n")
    )
    assert not [line for line in lines if len(line) > 12 and line in text]


def test_a_recording_gives_its_values_and_no_source(visit, page_of):
    page = visit(page_of(RECORDING, NOTEBOOK))
    assert "794.70235" in values(page.locator("#meanNormalization .marked"))[-1][0]
    assert "340412.56" in values(page.locator("#gradientDescentMulti .marked"))[0][0]
    assert page.locator(".octave .code").count() == 0
    assert_no_solution(page.text_content("html"))


def test_a_users_pair_is_shown_as_text(visit, command, write, tmp_path):
    command("show", write("f.m", OCTAVE), write("f.py", PYTHON), "--html", "page.html")
    page = visit(tmp_path / "page.html")
    assert page.locator("script").count() == 0 and "code alone" in page.inner_text("header")
    assert page.inner_text("main").count(HOSTILE[:40]) == 2


def test_a_class_has_causes_and_each_report_one_click_away(visit, command, write, tmp_path):
    write("<i>김민준.py", NORMALIZE.replace(", ddof=1", "")), write("=1+1.py", NORMALIZE + DESCENT)
    ports = "<i>김민준.py", "=1+1.py", NOTEBOOK
    command("check", RECORDING, *ports, "--html", "class.html")
    page = visit(tmp_path / "class.html", java_script_enabled=False, viewport=PHONE)
    assert page.locator("tbody th").all_inner_texts()[:2] == ["<i>김민준.py", "=1+1.py"]
    assert re.search(r"std divisor\s+2", page.inner_text(".causes"))
    assert page.locator(".person:visible").count() == 0
    assert_no_solution(page.text_content("html"))
    assert "X.T @ H" not in page.text_content("html")  # nor a classmate's right answer

    page.locator("#row-1").get_by_text("std divisor").click()
    assert "ddof=1" in page.inner_text(".person:visible ins") and not page.is_visible("table")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_role("link", name="The class").click()
    assert page.is_visible("table") and page.locator(".person:visible").count() == 0


def test_a_class_of_200_is_small(visit, tmp_path):
    one = report_on(RECORDING, [NOTEBOOK])
    results = [replace(e.data, port=f"person {k}") for k in range(200) for e in one.results]
    content = report_page(Report(one.engine, one.references, results, recorded=True), RECORDING)
    (tmp_path / "class.html").write_bytes(content)
    page = visit(tmp_path / "class.html")
    assert len(content) < 2_000_000 and page.locator("tbody tr:visible").count() == 200


def test_an_exercise_is_one_page(visit, command, write, tmp_path):
    write("ex.m", "X = [1 5; 2 3; 6 4];\nZ = meanNormalization(X);\ndraw(Z);\ntop = peak(Z)\n")
    write("meanNormalization.m", (ORIGINALS / "meanNormalization.m").read_bytes())
    write("peak.m", "function p = peak(Z)\n  p = max(Z(:));\nend\n")
    write("draw.m", "function draw(Z)\n  plot(Z);\nend\n")
    write("port/tools.py", NORMALIZE + "def draw(Z):\n    pass\n")
    script = "X = np.array([[1.0, 5], [2, 3], [6, 4]])\nZ, _, _ = normalize(X)\ntop = Z.max()\n"
    write("port/ex.py", f"import numpy as np\nfrom tools import normalize\n{script}print(top)\n")
    assert command("show", "ex.m", "port", "--html", "ex.html").returncode == 0
    page = visit(tmp_path / "ex.html")
    assert page.title() == "ex.m and port"
    assert page.locator("nav li").all_inner_texts() == [
        "ex match",
        "draw not compared on its own",
        "meanNormalization match",
        "peak not in the port",
    ]
    assert "agree" in values(page.locator("#ex-m4"))[0][1]
    page.get_by_role("link", name="meanNormalization").click()
    assert "X.std" in page.inner_text("section:target #meanNormalization-m13")


def test_a_faulty_script_is_marked(visit, command, write, tmp_path):
    write("ex.m", "x = [1 2 7];\ns = std(x);\nscaled = x / s\n")
    write("ex.py", "import numpy as np\nx = np.array([1.0, 2, 7])\ns = x.std()\nscaled = x / s\n")
    assert command("check", "ex.m", "ex.py", "--html", "ex.html").returncode == 1
    row = visit(tmp_path / "ex.html").locator(".marked")
    assert row.locator("code").all_inner_texts() == ["s = std(x);", "s = x.std()"]
    assert row.locator("mark").all_inner_texts() == ["3.2145503", "2.6246693"]


def test_a_result_that_python_only_prints_faces_its_line(visit, command, write, tmp_path):
    write("ex.m", "x = [1 2 7];\nprice = sum(x) / 7\n")
    write("ex.py", "a = [1, 2, 7]\nprint('Answer:', (a[0] + a[1] + a[2]) / 7)\n")
    assert command("show", "ex.m", "ex.py", "--html", "ex.html").returncode == 0
    assert "Answer" in visit(tmp_path / "ex.html").inner_text("#ex-m2 > .python")


def test_the_pass_control_in_firefox(page_of, tmp_path):
    """Playwright drives only its own build of Firefox, so this uses Mozilla's driver."""
    places = [os.environ.get("FIREFOX", ""), "firefox-esr", "firefox"]
    places += [
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        ROOT / ".venv/firefox/bin/firefox",
    ]
    path = next(filter(None, map(shutil.which, places)), None)
    assert path, "there is no Firefox; run `make firefox`"
    address = page_of("gradientDescentMulti", LATE)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    firefox = Marionette(
        bin=path,
        port=port,
        headless=True,
        app_args=["--offline"],
        prefs={"network.dns.disabled": True},
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )

    def theta():
        return firefox.find_element("id", "gradientDescentMulti-m15").text

    try:
        firefox.start_session()
        firefox.navigate(address)
        assert "differ" in theta() and "3404.1266" not in theta()
        firefox.find_element("css selector", "input[value='1']").click()
        assert "differ" not in theta() and theta().count("3404.1266") == 2
        link = firefox.get_url()
        firefox.navigate("about:blank")
        firefox.navigate(link)
        assert theta().count("3404.1266") == 2
    finally:
        firefox.cleanup()
