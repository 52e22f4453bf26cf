"""Requests as people type and paste them, read by the trained taggers."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Buat invoice untuk PT Angsa, pakan ternak Rp2.000.000, tanggal 3 Juni 2026",
        "BUAT INVOICE UNTUK PT ANGSA, PAKAN TERNAK RP2.000.000, TANGGAL 3 JUNI 2026",
        "buat invoice untuk pt angsa; pakan ternak rp 2.000.000,-; tanggal 03/06/2026",
        "Buat invoice untuk PT Angsa\r\n\r\npakan ternak\tRp\u00a02.000.000,00\r\ntanggal 2026-06-03\r\n",
        "\ufeffBuat  invoice untuk PT Angsa, pakan ternak ２ juta, tanggal 3-Jun-26",
        "Create an invoice for PT Angsa, animal feed IDR 2,000,000, dated June 3rd, 2026",
    ],
)
def test_the_spelling_does_not_change_the_invoice(ask, text):
    run = ask(text)
    assert run.state == "passed", run.reply.text
    (made,) = run.books.created
    assert (made.kind, made.partner, made.base, str(made.date)) == ("invoice", "PT Angsa", 2_000_000, "2026-06-03")
    assert run.books.posted == []
