"""The terminal view, and the page in real Chromium."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright
from test_explaining import FAULTY

from pyport.course.files import ORIGINALS
from pyport.view.text import width

HOSTILE = "</code><script>document.title=1</script> [bold] \x1b[2J"
OCTAVE = f"""\
function y = f(x)
  % 평균을 구해서 빼는, 한 줄에 다 들어가지 않을 만큼 긴 주석 {HOSTILE}
  unused = 1;
  mu = mean(x); % 평균
  y = x - mu;
end
"""
PYTHON = f"def f(x):\n    print('{HOSTILE}')\n    mu = x.mean(axis=0)  # 평균\n    return x - mu\n"


def test_statements_face_their_translations(command):
    text = command("show", COLUMNS="160", OCTAVE_EXECUTABLE="/no/octave/is/needed").stdout
    assert re.search(
        r"13 +sigma\(i\) = std\(x\(:, i\)\); +│ +\d+ +sigma\[i\] = np.std.*\n +» .*ddof", text
    )
    assert text.count("pyport/regression.py") == 3


@pytest.mark.parametrize("columns", [40, 80, 100, 200])
def test_any_width_with_korean_comments(command, write, columns):
    pair = write("f.m", OCTAVE).name, write("f.py", PYTHON).name
    for arguments in ((), pair):
        lines = command("show", *arguments, COLUMNS=str(columns)).stdout.splitlines()
        assert max(map(width, lines)) <= columns and "\x1b" not in "".join(lines)
    bars = {width(line.partition("│")[0]) for line in lines if "│" in line}
    assert len(bars) == (columns >= 100)
    if columns == 200:
        text = "\n".join(lines)
        assert "[bold]" in text and re.search(r"unused = 1; +│\n", text)
        assert re.search(r"y = x - mu; +│ +4 +return x - mu", text)


@pytest.mark.parametrize(
    "arguments", ["nothing", "absent.m f.py", "f.m absent.py", "f.m .", "f.py f.m"]
)
def test_missing_or_unreadable_files(command, write, arguments):
    write("f.m", OCTAVE), write("f.py", PYTHON)
    done = command("show", *arguments.split())
    assert done.returncode == 2 and done.stderr.count("\n") == 1


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def course_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "page.html"
    subprocess.run([sys.executable, "-m", "pyport", "show", "--html", path], check=True)
    return path


def test_the_page_offline_with_scripts_off(browser, course_page):
    page, requests = browser.new_page(java_script_enabled=False), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(course_page.as_uri() + "#meanNormalization-m13")
    assert len(requests) == 1 and course_page.stat().st_size < 1_000_000
    row = page.locator(".row:target").inner_text()
    assert row.count("794.70") == 2 and "agree" in row and "ddof" in row
    assert page.locator("polyline").count() == 3 and page.locator("b.differ").count() == 0

    theta = page.locator("#gradientDescentMulti-m15 .values:visible")
    assert theta.inner_text().count("340412.56") == 2
    page.locator("#gradientDescentMulti input:checked").focus()
    page.keyboard.press("ArrowRight")  # from the last pass, round to the first
    assert theta.inner_text().count("3404.1266") == 2


@pytest.mark.parametrize("scheme, paper", [("light", "255"), ("dark", "17")])
def test_the_page_on_a_phone_and_in_print(browser, course_page, scheme, paper):
    page = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme=scheme)
    page.goto(course_page.as_uri())
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(background).startswith(f"rgb({paper},")
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_a_users_pair_is_shown_as_text(browser, command, write, tmp_path):
    command("show", write("f.m", OCTAVE), write("f.py", PYTHON), "--html", "page.html")
    page = browser.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator("script").count() == 0
    assert page.inner_text("body").count("<script>") == 2 and "code alone" in page.inner_text(
        "header"
    )


@pytest.mark.parametrize("verb", ["check", "show"])
def test_the_faulty_row_is_marked(browser, command, write, tmp_path, verb):
    command(verb, ORIGINALS / "meanNormalization.m", write("p.py", FAULTY), "--html", "page.html")
    page = browser.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    row = page.locator(".marked").inner_text()
    assert "std(x(:, i))" in row and "X.std" in row and "786.20" in row and "differ" in row
