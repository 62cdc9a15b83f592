"""One journey in WebKitGTK, which has the engine of every browser on an iPad."""

import time

from tests.support.webkit_driver import find_webkit, wait_until, webkit

PAIRS = ".panel-Exercise[data-start*='\"pairs\"']"
CODE = ".runnable"
ENTER = "\ue007"  # WebDriver has its own character for each key.
PRYING = """import js
asking = "x = new XMLHttpRequest(), x.open('GET', 'URL', false), x.send()"
for way in ["indexedDB.open('a')", asking]:
    try:
        js.eval(way)
    except Exception:
        print("refused", end=" ")
try:
    js.eval('''new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 0, 0,
        7, 19, 1, 15, ...new TextEncoder().encode("trampoline_call"), 2, 0]))''')
except Exception as error:
    print(error)"""


class Page:
    def __init__(self, driver, address):
        self.driver = driver
        driver.get(address)
        self.find("html[data-python=ready]")

    def find(self, selector):
        return wait_until(lambda: self.driver.find_elements("css selector", selector))[0]

    def click(self, selector):
        wait_until(lambda: self.find(selector).is_displayed())
        self.driver.execute_script(
            "arguments[0].scrollIntoView({block: 'center'})", self.find(selector)
        )
        self.find(selector).click()

    def expect(self, selector, words):
        wait_until(lambda: words in self.find(selector).text)

    def run(self, source):
        write = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.driver.execute_script(write, self.find(f"{CODE} textarea"), source)
        self.click(f"{CODE} [data-do=run]")


def test_counting_answering_reloading_running_and_stopping(address, need):
    need(find_webkit(), "WebKitGTK was not found. Install webkit2gtk-driver and xvfb.")
    with webkit() as (driver, processor_seconds):
        page = Page(driver, f"{address}00_start_here.html")
        for card in ("5C", "5D", "5H", "JS", "5S"):
            page.click(f".live [data-action=pick][data-value='{card}']")
        page.expect(".panel-HandCounter .live", "Total 29")

        page = Page(driver, f"{address}01_counting_a_hand.html")
        page.find(f"{PAIRS} .live input").send_keys("8", ENTER)
        page.expect(PAIRS, "Right")
        Page(driver, f"{address}01_counting_a_hand.html").expect(PAIRS, "Right")

        page = Page(driver, f"{address}08_write_your_own_scorer.html")
        page.click(f"{CODE} [data-do=edit]")
        page.run("import cribedu as cb\ncb.score('5C 5D 5H JS | 5S') * 100")
        page.expect(f"{CODE} + .output", "2900")
        page.run(PRYING.replace("URL", address))
        page.expect(f"{CODE} + .output", "refused refused Error: The trampoline is not safe")

        def share_of_a_processor():
            before = processor_seconds()
            time.sleep(1)
            return processor_seconds() - before

        page.run("print('Off we go')\nwhile True:\n    pass")
        page.expect(f"{CODE} + .output", "Off we go")
        wait_until(lambda: share_of_a_processor() > 0.4)
        page.click(f"{CODE} [data-do=stop]")
        page.expect(f"{CODE} [role=status]", "Stopped")
        wait_until(lambda: share_of_a_processor() < 0.1, seconds=60)
