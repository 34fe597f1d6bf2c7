"""What a reviewer does with the keyboard and the mouse."""

from playwright.sync_api import expect


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def listed(page):
    expect(page.locator("#rows")).to_have_attribute("aria-busy", "false")
    return page.locator(".row .source").all_text_contents()


def search(page, text):
    press(page, "/")
    page.keyboard.insert_text(text)
    press(page, "Enter")
    return listed(page)


def correct(page, text):
    press(page, "e")
    page.locator("textarea").fill(text)
    press(page, "Enter")


def second_click(page):
    """Completes a double click where the pointer is, after the first click has had its effect."""
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
