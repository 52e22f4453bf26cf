import pytest

from teliti_agent.accounting.account_names import ChartAccount, match_account
from teliti_agent.accounting.names import match_partner
from teliti_agent.accounting.references import same_reference, skeleton

PARTNERS = [
    *("PT ABC", "PT XYZ", "PT Maju Jaya", "PT Maju Bersama", "CV Sinar Abadi", "Toko Kertas Nusantara"),
    *("PT Telkom Indonesia (Persero) Tbk", "PT Delima", "CV Delima", "Budi Santoso", "Rimba & Rekan"),
]


def partner(text, **options):
    ranking = match_partner(text, dict(enumerate(PARTNERS, 1)), **options)
    return ranking.sure and PARTNERS[ranking.sure - 1], [PARTNERS[key - 1] for key in ranking.candidates]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((spelling, "PT ABC") for spelling in ("pt abc", "PT. ABC", "P.T. A.B.C.", "ABC, PT", "abc", "PT.ABC Tbk")),
        ("majujaya", "PT Maju Jaya"),
        ("Sinar Abadi", "CV Sinar Abadi"),
        ("C.V. Sinar", "CV Sinar Abadi"),
        ("kertas nusantara", "Toko Kertas Nusantara"),
        ("PT Telkom", "PT Telkom Indonesia (Persero) Tbk"),
        ("CV Delima", "CV Delima"),
        ("Rimba dan Rekan", "Rimba & Rekan"),
    ],
)
def test_sure(text, name):
    sure, candidates = partner(text)
    assert (sure, candidates[0]) == (name, name)


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("PT Maju", ["PT Maju Jaya", "PT Maju Bersama"]),
        ("PT Maju Jya", ["PT Maju Jaya"]),
        ("PT ABD", ["PT ABC"]),
        ("kertas nusantra", ["Toko Kertas Nusantara"]),
        ("PT Sinar Abadi", ["CV Sinar Abadi"]),
        ("PT Sinar", ["CV Sinar Abadi"]),
        ("PT Budi", ["Budi Santoso"]),
        ("Delima", ["PT Delima", "CV Delima"]),
        ("PT ABC Sentosa", ["PT ABC"]),
        ("PT Jaya Maju", ["PT Maju Jaya"]),
        ("Jaya", ["PT Maju Jaya"]),
        ("Toko", ["Toko Kertas Nusantara"]),
        ("PT Lembayung Senja Teknik", []),
        ("PT Karya Abadi", []),
        ("PT", []),
        (" .. ", []),
    ],
)
def test_not_sure(text, candidates):
    assert partner(text) == (None, candidates)


def test_among_some_of_the_names_only_an_equal_one_is_sure():
    assert partner("Telkom", complete=False)[0] is None
    assert partner("ABC", complete=False)[0] == "PT ABC"


CHART = [
    ChartAccount(1, "1-1001", ("Cash",), "asset_cash"),
    ChartAccount(2, "11210030", ("VAT Purchase",), "asset_current", "input"),
    ChartAccount(3, "21221010", ("VAT Sales", "PPN Pembelian"), "liability_current", "output"),
    ChartAccount(4, "12210020", ("Vehicle", "Kendaraan"), "asset_fixed"),
    ChartAccount(5, "67100020", ("Vehicle", "Kendaraan"), "expense_depreciation"),
    ChartAccount(6, "63110080", ("Electricity", "Listrik"), "expense"),
    ChartAccount(7, "25110030", ("Accrued Payable Water", "BYMHD Air"), "liability_current"),
    ChartAccount(8, "21100010", ("Account Payable", "Hutang Usaha"), "liability_payable"),
]


@pytest.mark.parametrize(
    ("text", "sure", "first"),
    [
        ("11001", 1, [1]),
        ("akun 6311.0080", 6, [6]),
        ("63110080 Biaya Listrik", 6, [6]),
        ("67100020 Kendaraan", 5, [5]),
        ("63110080 Kas", None, [6, 1]),
        ("6311", None, [6]),
        ("99999999", None, []),
        ("kas", 1, [1]),
        ("utang dagang", 8, [8]),
        ("accounts payable", 8, [8]),
        ("ppn masukan", 2, [2]),
        ("Pajak Keluaran", 3, [3]),
        ("PPN Pembelian", None, [2, 3]),
        ("kendaraan", None, [4, 5]),
        ("biaya penyusutan kendaraan", 5, [5]),
        ("biaya kendaraan", None, [5]),
        ("air", None, [7]),
        ("listrk", None, [6]),
        ("sumbangan", None, []),
        ("", None, []),
    ],
)
def test_accounts(text, sure, first):
    ranking = match_account(text, CHART)
    assert (ranking.sure, list(ranking.candidates[: len(first) or None])) == (sure, first)


@pytest.mark.parametrize("spelling", ["inv-2026-7", "INV2026007", "No. INV 2026 0007", "#inv/2026/007"])
def test_one_reference_in_many_spellings(spelling):
    assert same_reference(spelling, "INV/2026/007")
    assert skeleton(spelling) == skeleton("INV/2026/007")


@pytest.mark.parametrize(("left", "right"), [("INV/2026/070", "INV/2026/007"), ("PO-12", "12"), ("", ""), ("-", "/")])
def test_other_references(left, right):
    assert not same_reference(left, right)
