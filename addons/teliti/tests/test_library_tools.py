import io

import openpyxl
from odoo.exceptions import AccessError
from odoo.tests import HttpCase, tagged

from .library_case import POLICY, LibraryCase


class TestTools(LibraryCase):
    def test_an_answer_quotes_the_passage_with_its_source(self):
        self.upload()
        document = self.upload(name="Salinan.txt")
        run = self.search("berapa tarif hotel untuk staf?")
        (quote,) = run.result["quotes"]
        self.assertEqual((quote["document_id"], quote["page"], quote["match"]), (document.id, 2, "Staf | Rp600.000"))
        self.assertEqual((run.result["kind"], run.result["format"]), ("passages", 1))
        self.assertIn("Salinan, page 2:\n“Jabatan | Tarif hotel\nManajer", run.answer)
        self.assertEqual(run.checks, [{"name": "quotes", "status": "passed", "messages": []}])
        nothing = self.search("Can I bring my dog?")
        self.assertEqual((nothing.state, nothing.answer), ("refused", "Nothing was found about that in the documents."))

    def test_the_open_document_comes_first(self):
        first, second = self.upload(), self.upload(POLICY.replace("1.500", "2.750"))
        for document in first, second:
            self.assertEqual(
                {q["document_id"] for q in self.search(first_in=document.id).result["quotes"]}, {document.id}
            )

    def test_a_passage_that_is_not_the_files_text_is_never_shown(self):
        document = self.upload()
        document.passage_ids[0].sudo().text = "Satu pengeluaran kas kecil tidak boleh melebihi Rp9.500.000."
        for run in self.search(), self.call("digest_document", document_id=document.id):
            self.assertEqual((run.state, run.sudo().file_ids.ids), ("failed", []))
            self.assertNotIn("9.500", run.answer)

    def test_a_digest_has_each_point_with_its_page_and_keeps_text_as_text(self):
        document = self.upload(POLICY + "\n=1+1 wajib.", name="Kas/2026.txt")
        run = self.call("digest_document", document_id=document.id)
        book = openpyxl.load_workbook(io.BytesIO(self.runs.env["ir.attachment"].browse(run.result["id"]).raw))
        self.assertEqual(
            [(row[0], row[2], row[3], row[6]) for row in book["Points"].values][1:],
            [
                (1, "Satu pengeluaran kas kecil tidak boleh melebihi Rp1.500.000.", None, 1_500_000),
                (2, "Manajer | Rp900.000", "Jabatan | Tarif hotel", 900_000),
                (2, "Staf | Rp600.000", "Jabatan | Tarif hotel", 600_000),
                (2, "=1+1 wajib.", None, None),
            ],
        )
        self.assertEqual(book["Points"]["C5"].data_type, "s")
        self.assertEqual(book["Other Text"]["C2"].value, "Selamat bekerja.")
        self.assertEqual((run.result["points"], run.result["left_out"], run.result["format"]), (4, 1, 1))

    def test_text_that_looks_like_a_sheets_own_xml_stays_text(self):
        text = "<r>Kas & bank wajib dicatat</r>"
        run = self.call("digest_document", document_id=self.upload(f"{POLICY}\n{text}").id)
        book = openpyxl.load_workbook(io.BytesIO(run.sudo().file_ids.raw))
        self.assertEqual(book["Points"]["C5"].value, text)


@tagged("post_install", "-at_install")
class TestAccess(LibraryCase, HttpCase):
    def assert_closed(self, document, user):
        env = self.env(user=user)
        file = self.env["ir.attachment"].search([("res_model", "=", document._name), ("res_field", "=", "file")])
        shards = self.env["teliti.shard"].search([("document_id", "=", document.id)])
        for records in document, document.sudo().passage_ids, shards, file:
            self.assertTrue(records)
            self.env.invalidate_all()
            self.assertFalse(env[records._name].search([("id", "in", records.ids)]))
            with self.assertRaises(AccessError):
                records.with_env(env).read()
        for act in "copy", "unlink", "action_read_again":
            with self.assertRaises(AccessError):
                getattr(document.with_env(env), act)()
        self.assertEqual(self.search(user=user, first_in=document.id).state, "refused")
        self.assertIn("no such document", self.call("digest_document", user, document_id=document.id).answer)
        self.assertEqual(self.downloads(user, file.id, f"teliti.document/{document.id}/file"), [404, 404])

    def downloads(self, user, *paths):
        self.authenticate(user.login, user.login)
        return [self.url_open(f"/web/content/{path}").status_code for path in paths]

    def test_a_private_document_and_all_that_comes_of_it_is_its_owners_alone(self):
        document = self.upload()
        runs = self.search() | self.call("digest_document", document_id=document.id)
        self.assert_closed(document, self.manager)
        self.assertFalse(runs.with_user(self.manager).search([("id", "in", runs.ids)]))
        paths = runs[1].result["id"], f"teliti.document/{document.id}/file"
        self.assertEqual(self.downloads(self.clerk, *paths), [200, 200])
        self.assertEqual(self.downloads(self.manager, *paths), [404, 404])

    def test_sharing_opens_it_to_its_company_for_reading_until_it_is_taken_back(self):
        colleague = self.new_user("colleague", "account.group_account_invoice")
        elsewhere = self.env["res.company"].create({"name": "PT Lain"})
        stranger = self.new_user(
            "stranger", "account.group_account_manager", company_id=elsewhere.id, company_ids=elsewhere.ids
        )
        document = self.upload(shared=True)
        self.assertEqual(self.search(user=colleague).state, "done")
        theirs = document.with_user(colleague)
        for act in lambda: theirs.write({"name": "Mine"}), theirs.unlink, theirs.action_read_again:
            with self.assertRaises(AccessError):
                act()
        self.assert_closed(document, stranger)
        with self.assertRaises(AccessError):
            document.company_id = elsewhere
        document.shared = False
        self.assert_closed(document, colleague)
        document.shared = True
        document.with_user(self.manager).unlink()
        self.assertFalse(document.exists())

    def test_an_owner_cannot_forge_what_teliti_read_or_who_uploaded_it(self):
        document = self.upload()
        for values in {"text": "Forged"}, {"user_id": self.manager.id}, {"state": "ready"}:
            with self.assertRaises(AccessError):
                document.write(values)
            with self.assertRaises(AccessError):
                self.upload(**values)
        with self.assertRaises(AccessError):
            document.passage_ids.text = "Forged"
        made = document.with_context(default_user_id=self.manager.id, default_state="ready").create({"file": "YQ=="})
        self.assertEqual((made.user_id, made.state), (self.clerk, "queued"))
