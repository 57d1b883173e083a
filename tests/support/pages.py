"""Using the page of a game or a study in Chromium, as a person would."""

from contextlib import contextmanager

PHONE = {"width": 360, "height": 640}


@contextmanager
def tab(browser, link, viewport=None):
    """A page in a browser profile of its own, and the text of every answer to its clicks."""
    with browser.new_context(viewport=viewport or {"width": 1100, "height": 800}) as context:
        faults = []
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        home = (link[: link.index("/", len("http://"))], "data:")
        page.on("request", lambda r: r.url.startswith(home) or faults.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        traffic = []
        page.expose_function("noteAnswer", lambda text: traffic.append(text))
        page.add_init_script(_NOTE_ANSWERS)
        page.goto(link)
        yield page, traffic
        assert not faults


_NOTE_ANSWERS = """
const plainFetch = fetch;
window.fetch = async (...request) => {
  const response = await plainFetch(...request);
  await noteAnswer(await response.clone().text());
  return response;
};
"""


def button(page, name):
    return page.get_by_role("button", name=name)


def message_box(page):
    return page.get_by_label("Your message")


def await_turn(page):
    page.locator(".md-yours").wait_for()


def say(page, text):
    await_turn(page)
    message_box(page).fill(text)
    message_box(page).press("Enter")
    page.locator(".md-own .md-bubble").filter(has_text=text).wait_for()


def consent_and_start(page):
    page.get_by_role("checkbox").check()
    button(page, "Continue").click()
    button(page, "Start game").click()
    await_turn(page)


def rate(page, *ratings):
    button(page, "Send my ratings").wait_for()
    for question, rating in zip(page.locator(".md-question").all(), ratings, strict=False):
        question.get_by_label(str(rating), exact=True).check()


def fits_the_window(page):
    """Whether neither the page nor a table in it has to be scrolled sideways."""
    return page.evaluate(
        "[document.documentElement, ...document.querySelectorAll('.md-scroll, .md-card')]"
        ".every((node) => node.scrollWidth <= node.clientWidth)"
    )
