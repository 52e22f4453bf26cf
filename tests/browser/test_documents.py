from playwright.sync_api import expect

POLICY = """Kas Kecil

Satu pengeluaran kas kecil tidak boleh melebihi Rp1.500.000. <b>Bukti</b> disimpan kasir.
\fHotel

Jabatan | Tarif hotel
Manajer | Rp900.000
"""


def choose(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.locator(".o_teliti_upload").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_document_is_uploaded_asked_about_and_summed_up(visit):
    screen = visit()
    page = screen.page
    page.goto("/odoo/teliti")
    choose(page, "Kebijakan Kas.txt", POLICY.encode())
    expect(page.locator(".o_notification")).to_contain_text("Kebijakan Kas.txt is ready")
    passage = screen.ask("What does the policy say about the petty cash limit?").locator(".o_teliti_passage").first
    expect(passage).to_contain_text("Kebijakan Kas, page 1")
    expect(passage).to_contain_text("<b>Bukti</b>")
    with page.expect_download() as download:
        screen.ask("Ringkas dokumen ini jadi spreadsheet").get_by_role("link", name="Kebijakan Kas.xlsx").click()
    assert download.value.path().read_bytes().startswith(b"PK")

    page.locator(".o_teliti_passage a").first.click()
    expect(page.locator("[name=passage_ids]")).to_contain_text("Manajer | Rp900.000")
    page.goto("/odoo/teliti-documents")
    choose(page, "Rusak.pdf", b"%PDF-1.4 cut short")
    expect(page.locator(".o_data_row").first).to_contain_text("Not Readable")
    page.locator(".o_data_row [name=name]").first.click()
    expect(page.locator(".o_form_view .alert-danger")).to_contain_text("The file is damaged")
