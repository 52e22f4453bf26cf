import zipfile

from playwright.sync_api import expect

TEN, TWENTY = "Berapa PPN dari Rp10.000.000?", "Berapa PPN dari Rp20.000.000?"


def test_a_conversation_with_a_reference_a_switch_in_mid_answer_and_a_download(visit, books, halting_model):
    customer, clerk = books.partner("PT Rujukan Sejahtera"), visit()
    page, row = clerk.page, clerk.rows.filter(has_text=TEN)
    page.goto("/odoo/teliti")
    clerk.ask(TEN)
    clerk.ask(TWENTY)

    clerk.box.fill("Buatkan invoice")
    clerk.runs.first.get_by_label("Refer to message 1").click()
    expect(clerk.box).to_have_value("Buatkan invoice @1 ")
    run = clerk.ask("Buatkan invoice @1 untuk PT Rujukan Sejahtera, lalu posting")
    [invoice] = books.rpc("account.move", "search_read", [("partner_id", "=", customer)], ["amount_total", "state"])
    assert (invoice["amount_total"], invoice["state"]) == (11_100_000, "posted")
    run.locator(".o_teliti_resolved").get_by_role("link", name="@1").click()
    expect(clerk.runs.first).to_be_focused()
    expect(clerk.runs.first.locator(".o_teliti_request")).to_be_in_viewport()

    clerk.send("Tuliskan email pengingat pembayaran untuk invoice tadi")
    expect(clerk.runs.last.locator(".o_teliti_streamed")).to_have_text(halting_model.opening)
    clerk.box.fill("half a thou")
    clerk.start_new()
    page.reload()
    expect(row).to_contain_text("Working…")
    expect(clerk.box).to_have_value("")
    halting_model.go_on.set()
    expect(row).to_contain_text("New answer")
    clerk.reopen(TEN)
    expect(clerk.ended("done")).to_contain_text(halting_model.opening + halting_model.rest)
    expect(clerk.box).to_have_value("half a thou")
    expect(row).not_to_have_attribute("data-status", "unread")

    run = clerk.ask("5 pelanggan dengan piutang terbesar")
    shown = run.locator("tbody td:first-child").all_inner_texts()
    with page.expect_download() as download:
        run.get_by_role("button", name="XLSX").click()
    with zipfile.ZipFile(download.value.path()) as workbook:
        cells = "".join(workbook.read(part).decode() for part in workbook.namelist() if part.endswith(".xml"))
    assert shown
    assert [name for name in shown if name not in cells] == []


def test_a_long_conversation_opens_at_its_end_and_reaches_back_on_demand(visit, books, up, halting_model):
    clerk = visit()
    rpc, page = up.login(clerk.login, clerk.password), clerk.page
    clerk.open(books.invoice(1_000_000))
    clerk.send("Tuliskan email pengingat pembayaran untuk invoice ini")
    expect(clerk.runs.locator(".o_teliti_streamed")).to_be_visible()
    [conversation] = rpc("teliti.conversation", "search", [])
    # While the worker is held up, these cost no inference.
    for number in range(2, 26):
        rpc("teliti.run", "cancel", [rpc("teliti.run", "ask", f"pesan ke-{number}.", conversation_id=conversation)])
    halting_model.go_on.set()
    expect(clerk.runs.first).to_have_attribute("data-state", "done")

    page.reload()
    expect(clerk.runs).to_have_count(20)
    expect(clerk.runs.last).to_be_in_viewport()
    page.get_by_role("button", name="Show earlier messages (5)").click()
    expect(clerk.runs).to_have_count(25)
    expect(page.locator("[data-number='6']")).to_be_in_viewport()

    page.goto("/odoo/teliti")
    clerk.search.fill("ke-4.")
    clerk.rows.locator(".o_teliti_match").click()
    expect(page.locator("[data-number='4']")).to_be_in_viewport()


def test_conversations_are_searched_reopened_and_removed_and_keep_what_is_half_typed(visit, books):
    clerk = visit()
    page = clerk.page
    page.goto("/odoo/teliti")
    clerk.ask(TEN)
    clerk.box.fill("half a thou")
    clerk.start_new()
    expect(clerk.box).to_be_focused()
    expect(clerk.box).to_have_value("")
    clerk.ask(TWENTY)
    expect(clerk.rows.locator(".o_teliti_title")).to_have_text([TWENTY, TEN])

    clerk.search.fill("<b>nothing")
    expect(page.get_by_text("No conversation has these words.")).to_be_visible()
    clerk.search.fill("11.100.000")
    expect(clerk.rows.locator(".o_teliti_match")).to_contain_text(["11.100.000"])
    clerk.reopen(TEN)
    page.reload()
    expect(clerk.runs.locator(".o_teliti_request")).to_have_text([TEN])
    expect(clerk.box).to_have_value("half a thou")

    for decision, left in ("Keep it", [TWENTY, TEN]), ("Remove", [TWENTY]):
        clerk.rows.filter(has_text=TEN).get_by_label("Remove conversation").click()
        page.get_by_role("dialog").get_by_role("button", name=decision).click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(clerk.rows.locator(".o_teliti_title")).to_have_text(left)
    expect(clerk.runs).to_have_count(0)
    expect(clerk.box).to_have_value("")
    assert "half a thou" not in page.evaluate("JSON.stringify(localStorage)")
    assert [run["state"] for run in books.runs(clerk.login)] == ["done", "done"]


def test_on_a_phone_the_list_takes_the_place_of_the_thread(visit, books):
    clerk = visit(viewport={"width": 360, "height": 700})
    conversations = clerk.page.get_by_role("button", name="Conversations")
    clerk.page.goto("/odoo/teliti")
    clerk.ask(TEN)
    conversations.click()
    expect(clerk.rows).to_have_count(1)
    expect(clerk.box).to_be_hidden()

    clerk.open(books.invoice(3_000_000))
    conversations.click()
    clerk.reopen(TEN)
    expect(clerk.ask("Hitung PPN invoice ini").locator("[data-name=total] td")).to_have_text("Rp 3,330,000.00")
    expect(clerk.runs.locator(".o_teliti_number")).to_have_text(["@1", "@2"])
    assert clerk.panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth")


def test_an_at_sign_offers_the_messages_and_leaves_a_unit_price_alone(visit):
    clerk = visit()
    offers, keyboard = clerk.page.get_by_role("option"), clerk.page.keyboard
    clerk.page.goto("/odoo/teliti")
    clerk.ask(TEN)
    clerk.ask("PPN dari 5jt")
    keyboard.type("seperti @")
    expect(offers).to_have_text(["@2PPN dari 5jt", f"@1{TEN}"])
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    keyboard.type("dan")
    clerk.runs.last.get_by_label("Refer to message 2").click()
    expect(clerk.box).to_have_value("seperti @1 dan @2 ")

    clerk.box.fill("PPN dari 3 sak @")
    expect(offers).to_have_count(2)
    keyboard.type("5jt")
    keyboard.press("Enter")
    expect(clerk.runs.nth(2).locator(".o_teliti_request")).to_have_text("PPN dari 3 sak @5jt")
