from playwright.sync_api import expect


def test_the_test_button_tries_the_url_as_typed_without_saving_it(visit, books):
    saved = books.rpc("ir.config_parameter", "get_param", "teliti.model_url")
    page = visit("Administrator", "base.group_system").page
    page.goto("/odoo/teliti-settings")
    outcome = page.locator(".o_widget_teliti_model_test [role=status]")
    page.get_by_role("button", name="Test Connection").click()
    expect(outcome).to_contain_text("Connected to")

    page.locator("[name=teliti_model_url] input").fill("not a URL")
    page.get_by_role("button", name="Test Connection").click()
    expect(outcome).to_contain_text("The test failed.")
    assert books.rpc("ir.config_parameter", "get_param", "teliti.model_url") == saved
    page.get_by_role("button", name="Discard").click()
