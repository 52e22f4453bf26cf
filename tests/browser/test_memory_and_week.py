import datetime

from playwright.sync_api import expect


def test_a_nickname_is_told_used_and_deleted(visit, books):
    books.partner("PT Delima Ekspres")
    screen = visit()
    page = screen.page
    page.goto("/odoo/teliti")
    screen.ask("ingat, si Merah itu PT Delima Ekspres")
    expect(screen.ask("buat invoice untuk si merah 2 juta")).to_contain_text("Dari memori: “si Merah” adalah PT Delima")
    run = screen.ask("apa yang kamu ingat tentang PT Delima Ekspres?")
    run.get_by_role("button", name="Open memory").click()
    expect(page.locator(".o_data_row")).to_have_count(1)
    page.locator(".o_data_row [name=words]").click()
    expect(page.locator(".o_form_view [name=taught_by_id]")).to_contain_text("Clerk")
    page.locator(".o_cp_action_menus button").click()
    page.get_by_role("menuitem", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".o_view_nocontent")).to_be_visible()


def test_a_week_moves_nothing_until_it_is_accepted(visit, books):
    screen, today = visit(), datetime.date.today()
    (user,) = books.rpc("res.users", "search", [("login", "=", screen.login)])
    (model,) = books.rpc("ir.model", "search", [("model", "=", "res.partner")])
    about = {"user_id": user, "res_model_id": model, "res_id": books.partner("CV Camar Biru")}
    dues = {"Chase the <b>payment</b>": -5, "Send the statement": 14, "Ask for the NPWP": 15}
    values = [{**about, "summary": name, "date_deadline": str(today + datetime.timedelta(dues[name]))} for name in dues]
    late, _, changed = books.rpc("mail.activity", "create", values)
    screen.page.goto("/odoo/teliti")
    run = screen.ask("Susun rencana minggu depan")
    expect(run.locator(".o_teliti_day").first).to_contain_text("Chase the <b>payment</b>: CV Camar Biru")
    assert books.read("mail.activity", late, "date_deadline") < str(today)
    books.rpc("mail.activity", "write", [changed], {"date_deadline": str(today)})
    run.get_by_role("button", name="Accept", exact=True).click()
    expect(run.locator(".o_teliti_accepted")).to_contain_text("Dilewati “Ask for the NPWP: CV Camar Biru”")
    assert books.read("mail.activity", late, "date_deadline") > str(today)
