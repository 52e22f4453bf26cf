"""The answer to a question about the books: its table, Odoo's views of it, and its file."""

import zipfile

from playwright.sync_api import expect


def test_an_answer_downloads_and_opens_as_a_list_and_a_graph(visit, books):
    invoice = books.invoice(9_000_000_000, "PT <b>Terbesar</b>")
    books.rpc("account.move", "action_post", [invoice])
    screen = visit()
    page = screen.page
    page.goto("/odoo/teliti")
    run = screen.ask("top 5 customers by receivables")
    expect(run.locator(".o_teliti_query tbody tr").first).to_contain_text("PT <b>Terbesar</b>")
    expect(run.locator(".o_teliti_query tbody tr").first).to_contain_text("9,990,000,000")
    with page.expect_download() as download:
        run.locator(".o_teliti_query_download").click()
    assert b"<v>9990000000" in zipfile.ZipFile(download.value.path()).read("xl/worksheets/sheet1.xml")
    run.locator(".o_teliti_query_graph").click()
    expect(page.locator(".o_graph_canvas_container canvas")).to_be_visible()
    page.locator(".o_switch_view.o_list").click()
    expect(page.locator(".o_group_header", has_text="Terbesar")).to_be_visible()
