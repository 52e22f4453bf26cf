import pytest
from playwright.sync_api import expect

MANAGER = "account.group_account_manager"


@pytest.fixture
def waiting(visit, books):
    """A clerk has asked to post an invoice of Rp100 juta, and a manager has it open."""
    invoice, clerk, manager = books.invoice(100_000_000), visit(), visit("Manager", MANAGER)
    clerk.open(invoice)
    clerk.ask("Posting invoice ini", "needs_approval")
    manager.page.goto(f"/odoo/account.move/{invoice}")
    return invoice, clerk, manager


def test_a_second_user_approves_a_posting_of_100_juta(waiting, books):
    invoice, clerk, manager = waiting
    expect(clerk.runs.last.locator(".o_teliti_approval")).to_contain_text("Waiting for approval")
    expect(clerk.banner).to_contain_text("Rp 111,000,000.00")
    expect(clerk.banner.get_by_role("button")).to_have_count(0)
    assert books.read("account.move", invoice, "state") == "draft"

    expect(manager.banner.locator("dd")).to_have_text(
        ["Rp 100,000,000.00", "Rp 11,000,000.00", "Rp 111,000,000.00", "Rp 50,000,000.00"]
    )
    manager.banner.get_by_role("button", name="Approve and Post").click()
    expect(manager.status).to_have_text("Posted")
    expect(manager.banner).to_be_hidden()
    expect(clerk.runs.last).to_contain_text("Disetujui oleh Manager.")
    expect(clerk.status).to_have_text("Posted")
    assert books.read("account.move", invoice, "state") == "posted"

    manager.page.get_by_role("button", name="Teliti Runs").click()
    manager.page.locator(".o_data_row").get_by_text("Posting invoice ini").click()
    manager.page.get_by_role("tab", name="Log").click()
    expect(manager.page.locator("[name=event_ids]")).to_contain_text("Disetujui oleh Manager.")


def test_a_rejection_reaches_the_requester_and_spares_their_unsaved_edit(waiting, books):
    invoice, clerk, manager = waiting
    expect(clerk.banner).to_be_visible()
    clerk.page.locator(".o_data_row [name=price_unit]").click()
    clerk.page.locator(".o_data_row [name=price_unit] input").fill("90000000")

    manager.page.goto(f"/odoo/teliti-approvals/{books.read('account.move', invoice, 'teliti_approval_id')[0]}")
    manager.page.get_by_role("button", name="Reject", exact=True).first.click()
    dialog = manager.page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name="Reject")).to_be_disabled()
    dialog.get_by_label("Reason").fill("<b>Harga</b> belum disepakati")
    dialog.get_by_role("button", name="Reject").click()
    expect(manager.status).to_have_text("Rejected")

    expect(clerk.runs.last).to_contain_text("Ditolak oleh Manager. <b>Harga</b> belum disepakati")
    expect(clerk.page.locator(".o_notification")).to_contain_text("Save or discard your edits")
    expect(clerk.page.locator(".o_data_row td[name=price_subtotal]")).to_contain_text("90,000,000.00")
    clerk.page.locator(".o_form_button_cancel").click()
    expect(clerk.banner).to_be_hidden()
    assert books.read("account.move", invoice, "state") == "draft"


def test_confirm_asks_again_after_a_cancellation_and_the_panel_shows_it(waiting, books):
    invoice, clerk, _manager = waiting
    clerk.runs.last.get_by_role("button", name="Cancel request").click()
    expect(clerk.banner).to_be_hidden()
    clerk.page.get_by_role("button", name="Confirm").click()
    expect(clerk.banner).to_be_visible()
    expect(clerk.runs.last.locator(".o_teliti_request")).to_have_text("Post the document")
    expect(clerk.runs.last.locator(".o_teliti_approval")).to_be_visible()
    assert books.read("account.move", invoice, "state") == "draft"
