import zipfile

from playwright.sync_api import expect

MANAGER = "account.group_account_manager"


def test_from_run_now_to_a_finding_and_its_entry(visit, books):
    invoice, page = books.invoice(4_000_000), visit("Manager", MANAGER).page
    books.rpc("account.move", "write", [invoice], {"invoice_date": "2021-08-17"})
    books.rpc("account.move", "action_post", [invoice])
    name = books.read("account.move", invoice, "name")

    page.goto("/odoo/teliti-audits")
    page.get_by_role("button", name="Run now").click()
    page.get_by_role("dialog").get_by_role("button", name="Run now").click()
    expect(page.locator(".ribbon")).to_have_text("FAIL")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download XLSX").click()
    assert download.value.suggested_filename == "Findings.xlsx"
    assert name in zipfile.Path(download.value.path(), "xl/worksheets/sheet1.xml").read_text()

    page.get_by_role("button", name="Findings").click()
    for view, shown in ("pivot", ".o_pivot table"), ("graph", ".o_graph_renderer canvas"), ("list", ".o_list_table"):
        page.locator(f".o_switch_view.o_{view}").click()
        expect(page.locator(shown)).to_be_visible()
    page.locator(".o_data_row", has_text=name).get_by_text("PPN rate").click()
    expect(page.locator(".o_form_view [name=expected]")).to_contain_text("400,000.00")
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("dialog").get_by_label("Reason").fill("Agreed with the tax office")
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()
    expect(page.locator(".o_arrow_button_current")).to_have_text("Accepted")
    page.get_by_role("button", name="Open Entry").click()
    expect(page.locator(".o_last_breadcrumb_item")).to_contain_text(name)


def test_a_manager_writes_publishes_schedules_and_runs_a_routine(visit, books):
    page = visit("Manager", MANAGER).page
    page.goto("/odoo/teliti-routines/new")
    page.locator("h1 input").fill("PPN of last month")
    page.get_by_text("Add a line").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("recap")
    dialog.get_by_label("Tool").click()
    page.get_by_role("menuitem", name="recap_ppn").click()
    expect(dialog.locator(".o_data_row [name=name]")).to_have_text("period")
    dialog.get_by_role("button", name="Save & Close").click()
    page.get_by_role("button", name="Publish").click()
    expect(dialog).to_contain_text("Step “recap”: period needs a value")
    dialog.locator("footer").get_by_role("button", name="Close").click()

    page.locator(".o_data_row").get_by_text("recap_ppn").click()
    dialog.locator(".o_data_row [name=text]").click()
    dialog.locator(".o_data_row textarea").fill("last month")
    dialog.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("tab", name="Schedules").click()
    page.get_by_text("Add a line").click()
    page.locator("[name=version_id] input").click()
    page.get_by_role("option", name="PPN of last month v1").click()
    page.locator("[name=interval_number] input").fill("7")
    page.locator(".o_form_button_save").click()
    expect(page.locator(".o_selected_row")).to_have_count(0)
    page.get_by_role("button", name="Run now").click()
    expect(page.locator(".o_form_view")).to_contain_text("It agrees with the ledger.")
    timings = books.rpc("ir.cron", "search_read", [("name", "=", "Teliti: PPN of last month")], ["interval_number"])
    assert [timing["interval_number"] for timing in timings] == [7]
