from datetime import date
from decimal import Decimal

from .books_case import BooksCase, line


class TestFindPartner(BooksCase):
    def partners(self, *names, **values):
        return self.env["res.partner"].create([{"name": name, **values} for name in names])

    def find(self, name):
        found = self.use("find_partner", name=name)
        return found.sure and found.sure.name, [match.name for match in found.candidates]

    def test_spellings(self):
        self.partners("PT Laju Jaya", "PT Laju Bersama", "P.T. K.L.M., Tbk", "Café d’Or & Co", "北京贸易")
        self.assertEqual(self.find("klm")[0], "P.T. K.L.M., Tbk")
        self.assertEqual(self.find("cafe dor dan co")[0], "Café d’Or & Co")
        self.assertEqual(self.find("北京贸易")[0], "北京贸易")
        self.assertEqual(self.find("PT Laju"), (None, ["PT Laju Jaya", "PT Laju Bersama"]))
        self.assertEqual(self.find("PT KLN"), (None, ["P.T. K.L.M., Tbk"]))
        for unknown in ("PT Lembayung Senja", "", "%", "'); --"):
            self.assertEqual(self.find(unknown), (None, []))

    def test_namesakes_get_labels_that_differ(self):
        self.partners("CV Kembar", city="Solo") | self.partners("CV Kembar", city="Medan")
        found = self.use("find_partner", name="CV Kembar")
        self.assertIsNone(found.sure)
        self.assertEqual(
            [match.label.split(",")[0] for match in found.candidates], ["CV Kembar (Solo", "CV Kembar (Medan"]
        )

    def test_a_companys_contacts_are_not_its_rivals(self):
        self.partners("Sari", self.partner.name, parent_id=self.partner.id)
        self.assertEqual(self.use("find_partner", name="uji sentosa").sure.id, self.partner.id)

    def test_archived_partners_and_those_of_other_companies_stay_unseen(self):
        self.partners("PT Rahasia", company_id=self.env["res.company"].create({"name": "Lain"}).id)
        self.partners("PT Rahasia", active=False)
        self.assertEqual(self.find("PT Rahasia"), (None, []))

    def test_a_hundred_thousand_partners(self):
        self.env.flush_all()
        self.env.cr.execute(
            "INSERT INTO res_partner (name, active, autopost_bills)"
            " SELECT 'PT Uji Sentosa ' || md5(n::text), true, 'ask' FROM generate_series(1, 100000) AS n"
        )
        self.assertEqual(self.find("uji sentosa, pt")[0], "PT Uji Sentosa")
        sure, candidates = self.find("PT Uji Sentoza")
        self.assertEqual((sure, candidates[0]), (None, "PT Uji Sentosa"))


class TestFindAccount(BooksCase):
    def test_the_indonesian_chart(self):
        for name, code in {
            "63110080": "63110080",
            "Electricity": "63110080",
            "beban listrik": "63110080",
            "Kas": "11110001",
            "kas kecil": "11110010",
            "Bank": "11120001",
            "Utang Usaha": "21100010",
            "piutang dagang": "11210010",
            "Beban Sewa": "65110040",
            "Beban Gaji": "61100010",
            "biaya asuransi": "65110050",
            "Utang PPh 21": "21210010",
            "beban penyusutan kendaraan": "67100020",
            "akumulasi penyusutan kendaraan": "12281020",
            "biaya admin bank": "65110020",
            "PPN Masukan": "11210030",
            "PPN Keluaran": "21221010",
            "VAT Payable": "21100011",
            "Penjualan": "41000010",
            **dict.fromkeys(["PPN Pembelian", "Kendaraan", "Beban Iklan", "Piutang Karyawan", "Sewa", "PPN", "6311"]),
        }.items():
            found = self.use("find_account", name=name)
            self.assertEqual(found.sure and found.sure.code, code, name)
            self.assertTrue(found.candidates, name)

    def test_the_misnamed_account_is_offered_under_its_right_name(self):
        labels = [match.label for match in self.use("find_account", name="PPN Pembelian", language="id").candidates]
        self.assertEqual(labels[:2], ["11210030 VAT Purchase", "21221010 PPN Keluaran"])


class TestFindDocuments(BooksCase):
    def ids(self, **arguments):
        return [document.id for document in self.use("find_documents", **arguments)]

    def test_filters(self):
        old = self.draft_invoice(invoice_date=date(2025, 3, 4))
        old.action_post()
        new, bill = self.draft_invoice(), self.draft_invoice(move_type="in_invoice", ref="TK/2025/007")
        credit_note = self.draft_invoice(move_type="out_refund")
        self.draft_invoice().button_cancel()
        ours = {"partner_id": self.partner.id}
        self.assertEqual(self.ids(**ours, kind="invoice"), [new.id, old.id])
        self.assertEqual(self.ids(**ours, kind="other"), [credit_note.id])
        self.assertEqual(self.ids(**ours, state="posted"), [old.id])
        self.assertEqual(self.ids(**ours, date=date(2025, 3, 4)), [old.id])
        self.assertEqual(self.ids(reference="no. tk 2025-7"), [bill.id])
        self.assertEqual(self.ids(reference=old.name.lower().replace("/", "")), [old.id])
        self.assertEqual(self.ids(reference="%") + self.ids(reference="TK/2025/070") + self.ids(partner_id=2**30), [])

    def test_at_most_twenty(self):
        self.runs.env["account.move"].create([{"move_type": "out_invoice"} for _ in range(21)])
        self.assertEqual(len({document.label for document in self.use("find_documents")}), 20)


class TestCalculations(BooksCase):
    def test_ppn_is_checked(self):
        result = self.use("calculate_ppn", lines=[line(12_100_000)], date=date(2025, 6, 1))
        self.assertEqual((result.dpp, result.ppn), (Decimal("11091666.67"), 1_331_000))
        self.assertEqual(self.checks, {"tax": "passed"})
        self.assert_sound()

    def test_the_buyer_is_asked_about_only_where_it_matters(self):
        car, january = line(600_000_000, luxury=True), date(2025, 1, 9)
        self.question(self.use, "calculate_ppn", lines=[car], date=january)
        self.assertEqual(self.use("calculate_ppn", lines=[car], date=january, end_consumer=True).ppn, 66_000_000)
        self.assertEqual(self.use("calculate_ppn", lines=[line(100)], date=january).ppn, 11)

    def test_a_sum(self):
        self.assertEqual(self.use("calculate", expression="35 * 52000 + 11%"), 2_020_200)
        self.assertEqual(self.checks, {})

    def test_a_look_up_lists_no_checks(self):
        self.use("find_account", name="65110040")
        self.assertEqual(self.checks, {})
