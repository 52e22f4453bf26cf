import re

import pytest
from playwright.sync_api import expect

PPN = "Hitung PPN invoice ini dan buat jurnalnya"


def test_a_user_asks_from_an_invoice_and_sees_figures_and_green_checks(visit, books):
    invoice, clerk = books.invoice(12_100_000), visit(lang="id_ID")
    entries = books.rpc("account.move", "search_count", [])
    clerk.open(invoice)
    run = clerk.ask(PPN)

    expect(run.locator(".o_teliti_figures td")).to_have_text(
        ["Rp 12.100.000,00", "Rp 11.091.666,67", "Rp 1.331.000,00", "Rp 13.431.000,00"]
    )
    expect(run.locator(".o_teliti_lines tbody tr", has_text="21221010")).to_contain_text("1.331.000,00")
    passed = run.locator(".o_teliti_checks [data-status=passed]")
    assert [check.get_attribute("data-name") for check in passed.all()] == ["balance", "tax", "accounts", "partner"]
    expect(passed).to_contain_text(["Lolos"] * 4)
    # Nothing was written, so there is nothing to compare with the request.
    expect(run.locator(".o_teliti_checks [data-name=request]")).to_contain_text("Dilewati")
    assert books.rpc("account.move", "search_count", []) == entries
    form, panel = clerk.page.locator(".o_form_sheet").bounding_box(), clerk.panel.bounding_box()
    assert 900 < form["x"] + form["width"] <= panel["x"]

    run.locator(".o_teliti_steps > summary").click()
    step = run.locator(".o_teliti_step", has_text="Periksa hasil")
    step.locator("summary").click()
    expect(step.locator(".o_teliti_detail")).to_have_text("PASS")


def test_closing_and_reloading_lose_nothing_and_a_new_conversation_starts_empty(visit, books):
    clerk = visit()
    clerk.open(books.invoice(1_000_000))
    clerk.ask(PPN)
    clerk.box.fill("half a thou")
    clerk.panel.get_by_role("button", name="Close").click()
    expect(clerk.panel).to_be_hidden()
    clerk.launcher.click()
    expect(clerk.box).to_have_value("half a thou")

    clerk.page.reload()
    expect(clerk.runs.locator("[data-name=total] td")).to_have_text("Rp 1,110,000.00")
    expect(clerk.box).to_have_value("half a thou")

    clerk.panel.get_by_role("button", name="New conversation").click()
    expect(clerk.runs).to_have_count(0)
    clerk.page.reload()
    clerk.panel.get_by_role("button", name="Post this invoice").click()
    expect(clerk.box).to_have_value("Post this invoice")
    assert len(books.runs(clerk.login)) == 1


def test_a_double_click_sends_once(visit, books):
    clerk = visit()
    clerk.page.goto(f"/odoo/account.move/{books.invoice(1_000_000)}")
    clerk.launcher.dblclick(delay=80)
    clerk.write(PPN)
    clerk.panel.get_by_role("button", name="Send").dblclick()
    clerk.ended("done")
    assert [run["text"] for run in books.runs(clerk.login)] == [PPN]


def test_edits_are_saved_before_a_request_and_the_form_shows_what_the_run_did(visit, books):
    invoice, clerk = books.invoice(1_000_000), visit()
    clerk.open(invoice)
    clerk.page.locator(".o_data_row [name=price_unit]").click()
    clerk.page.locator(".o_data_row [name=price_unit] input").fill("2000000")
    run = clerk.ask("Post this invoice")

    expect(clerk.status).to_have_text("Posted")
    expect(run.locator(".o_teliti_document a")).to_contain_text(books.read("account.move", invoice, "name"))
    assert books.read("account.move", invoice, "amount_total") == 2_220_000


def test_this_invoice_is_always_the_one_on_screen(visit, books):
    older, newer, clerk = books.invoice(1_000_000), books.invoice(2_000_000), visit()
    clerk.page.goto("/odoo/customer-invoices")
    clerk.page.locator(".o_data_row", has_text=books.read("account.move", newer, "partner_id")[1]).click()
    clerk.launcher.click()
    expect(clerk.ask(PPN).locator("[data-name=total] td")).to_have_text("Rp 2,220,000.00")
    clerk.page.locator(".o_pager_next").click()
    expect(clerk.runs).to_have_count(0)
    clerk.ask("Post this invoice")
    assert [books.read("account.move", invoice, "state") for invoice in (older, newer)] == ["posted", "draft"]


def test_a_question_is_answered_by_a_click_and_the_link_keeps_the_conversation(visit, books):
    books.partner("PT Cahaya Timur")
    wanted, clerk = books.partner("PT Cahaya Barat"), visit()
    clerk.page.goto("/odoo/teliti")
    run = clerk.ask("Buat invoice untuk PT Cahaya, jasa konsultasi Rp5.000.000", "needs_input")
    run.locator(".o_teliti_question").get_by_role("button", name="PT Cahaya Barat").click()

    expect(run.locator("[data-name=total] td")).to_have_text("Rp 5,550,000.00")
    expect(run.locator(".o_teliti_reply")).to_contain_text("PT Cahaya Barat")
    assert books.rpc("account.move", "search_count", [("partner_id", "=", wanted)]) == 1
    run.locator(".o_teliti_document a").click()
    clerk.launcher.click()
    expect(clerk.page.locator(".o_form_view [name=partner_id] input").first).to_have_value("PT Cahaya Barat")
    expect(clerk.panel.locator(".o_teliti_request")).to_contain_text("PT Cahaya")


def test_a_question_without_choices_takes_text_which_survives_a_reload(visit, books):
    clerk = visit()
    books.partner("PT Angka Menyusul")
    clerk.page.goto("/odoo/teliti")
    run = clerk.ask("Buat invoice untuk PT Angka Menyusul", "needs_input")
    answer = run.get_by_label("Your answer")
    expect(answer).to_be_focused()
    answer.fill("3.000.000")
    clerk.page.reload()
    expect(answer).to_have_value("3.000.000")
    answer.press("Enter")
    expect(run.locator("[data-name=total] td")).to_have_text("Rp 3,330,000.00")


def test_a_waiting_run_can_be_cancelled(visit):
    clerk = visit()
    clerk.page.goto("/odoo/teliti")
    run = clerk.ask("What is the PPN on 12M?", "needs_input")
    run.get_by_role("button", name="Cancel request").click()
    expect(run).to_contain_text("Cancelled by Clerk.")
    expect(run.locator(".o_teliti_question")).to_have_count(0)
    expect(clerk.box).to_be_focused()


def test_a_request_that_is_too_long_is_explained_and_kept(visit):
    clerk, text = visit(), "ppn " * 1001
    clerk.page.goto("/odoo/teliti")
    clerk.write(text)
    clerk.box.press("Enter")
    expect(clerk.page.locator(".o_teliti_composer [role=alert]")).to_contain_text("The limit is 4000 characters.")
    expect(clerk.box).to_have_value(text)


def test_markup_in_a_request_and_a_partner_name_stays_text(visit, books):
    markup = '<img id="injected" src="x" onerror="window.injected = true">'
    clerk = visit()
    clerk.open(books.invoice(1_000_000, partner=f"PT {markup}"))
    expect(clerk.ask(PPN).locator(".o_teliti_document")).to_contain_text(markup)
    clerk.write(markup)
    clerk.box.press("Enter")
    expect(clerk.runs.nth(1).locator(".o_teliti_request")).to_have_text(markup)
    expect(clerk.runs.nth(1)).to_have_attribute("data-state", re.compile("refused|needs_input"))
    assert clerk.page.evaluate("[window.injected, document.querySelector('#injected')]") == [None, None]


def test_a_phone_and_a_keyboard_are_enough(visit, books):
    clerk = visit(viewport={"width": 360, "height": 700})
    keyboard = clerk.page.keyboard
    clerk.page.goto(f"/odoo/account.move/{books.invoice(40_000_000)}")
    expect(clerk.launcher).to_be_visible()
    keyboard.press("Alt+Shift+K")
    expect(clerk.box).to_be_focused()
    keyboard.type("Hitung PPN invoice ini")
    keyboard.press("Shift+Enter")
    keyboard.type("dan buat jurnalnya")
    expect(clerk.box).to_have_value("Hitung PPN invoice ini\ndan buat jurnalnya")
    keyboard.press("Enter")

    expect(clerk.ended("done").locator("[data-name=total] td")).to_have_text("Rp 44,400,000.00")
    assert clerk.panel.bounding_box() == {"x": 0, "y": 0, "width": 360, "height": 700}
    assert clerk.runs.last.evaluate("run => run.scrollWidth <= run.clientWidth")
    keyboard.press("Escape")
    expect(clerk.panel).to_be_hidden()
    expect(clerk.launcher).to_be_focused()


@pytest.mark.parametrize("silenced", ["onRunChanged", "place().blank.schedulePoll"], ids=["polling", "bus"])
def test_either_the_bus_or_polling_brings_the_answer(visit, silenced):
    clerk = visit()
    clerk.page.goto("/odoo/teliti")
    expect(clerk.box).to_be_focused()
    clerk.page.evaluate(f"odoo.__WOWL_DEBUG__.root.env.services['teliti.assistant'].{silenced} = () => null")
    run = clerk.ask("Berapa PPN dari Rp10.000.000?")
    expect(run.locator("[data-name=ppn] td")).to_have_text("Rp 1,100,000.00")


def test_a_contact_is_saved_first_and_is_then_the_customer(visit, books):
    manager = visit("Manager", "account.group_account_manager", "base.group_partner_manager")
    manager.page.goto("/odoo/res.partner/new")
    manager.page.locator("h1 [name=name]").locator("input, textarea").first.fill("CV Baru Berdiri")
    manager.launcher.click()
    expect(manager.panel.locator(".o_teliti_subject")).to_have_text("CV Baru Berdiri")
    manager.panel.get_by_role("button", name="Create an invoice for this customer").click()
    manager.box.press("Enter")
    expect(manager.ended("done").locator(".o_teliti_document")).to_contain_text("CV Baru Berdiri")
    [invoice] = books.rpc(
        "account.move", "search_read", [("partner_id.name", "=", "CV Baru Berdiri")], ["amount_total"]
    )
    assert invoice["amount_total"] == 5_550_000
