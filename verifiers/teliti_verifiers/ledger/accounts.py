"""Each line is on an account of this company, of the kind that the line calls for."""

from collections.abc import Iterator

from teliti_verifiers.ledger.faults import Fault, Faults
from teliti_verifiers.ledger.stored import Account, Entry, StoredLine

RECEIVABLE, PAYABLE = "asset_receivable", "liability_payable"


def check_accounts(entry: Entry) -> Faults:
    if not entry.lines:
        return None
    return [fault for number, line in enumerate(entry.lines, 1) for fault in _line(entry, line, number)]


def _line(entry: Entry, line: StoredLine, number: int) -> Iterator[Fault]:
    account = line.account
    if account is None:
        yield Fault("account-missing", f"Line {number} has no account.", f"Baris {number} tidak memiliki akun.", number)
        return
    if not account.in_company:
        yield Fault(
            "account-other-company",
            f"Line {number} is on an account of another company.",
            f"Baris {number} memakai akun milik perusahaan lain.",
            number,
        )
        return
    # An account is rightly archived while its old entries stay posted.
    if not account.active and entry.state == "draft":
        yield Fault(
            "account-archived", f"Account {account.code} is archived.", f"Akun {account.code} sudah diarsipkan.", number
        )
    if wanted := _kind_wanted(entry, line, account):
        yield Fault(
            "account-wrong-kind",
            f"Line {number} is on account {account.code}, but needs {wanted[0]}.",
            f"Baris {number} memakai akun {account.code}, padahal perlu {wanted[1]}.",
            number,
        )


def _kind_wanted(entry: Entry, line: StoredLine, account: Account) -> tuple[str, str] | None:
    """The kind of account that the line should be on, where it is not."""
    if line.tax and line.tax.ppn and line.share > 0 and not line.tax.on_payment:
        if line.tax.sale and not account.type.startswith("liability"):
            return "a liability account, for output PPN", "akun kewajiban, untuk PPN Keluaran"
        if not line.tax.sale and not account.type.startswith(("asset", "expense")):
            return "an asset or expense account, for input PPN", "akun aset atau beban, untuk PPN Masukan"
    if not entry.is_invoice:
        return None
    if line.role != "payment_term":
        if account.type in (RECEIVABLE, PAYABLE):
            return "an account that is not a receivable or payable", "akun selain piutang dan utang"
    elif entry.is_sale and account.type != RECEIVABLE:
        return "a receivable account", "akun piutang"
    elif not entry.is_sale and account.type != PAYABLE:
        return "a payable account", "akun utang"
    return None
