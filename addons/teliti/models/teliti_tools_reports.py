"""The tools that read the books as a whole, and those that hand a result to the user."""

from markupsafe import Markup
from odoo import models

from teliti_agent.accounting.records import Text
from teliti_agent.accounting.reports import Audit, File, Findings, PpnRecap, Report, Span
from teliti_verifiers.findings import Severity

from ..books import audits, recap, spreadsheets, tool


class TelitiTools(models.AbstractModel):
    _inherit = "teliti.tools"

    @tool
    def audit_books(self, period: Span | None = None) -> Audit:
        """Audit the company's entries of a period, or all of them. It changes nothing in the books."""
        return audits.audit_books(self._desk(), period)

    @tool
    def keep_findings(self, findings: Findings, severity: Severity | None = None, only_new: bool = False) -> Findings:
        """Of an audit's open findings, keep those of one severity, or those that it was the first to find."""
        if severity and findings.severity not in (None, severity):
            self._desk().refuse("No finding is both an error and a warning.", "Tidak ada temuan dengan dua tingkat.")
        narrowed = {"severity": severity or findings.severity, "only_new": only_new or findings.only_new}
        return audits.keep(self._desk(), findings.model_copy(update=narrowed))

    @tool
    def recap_ppn(self, period: Span) -> PpnRecap:
        """Output, input and net PPN for each month of a period, reconciled to the PPN accounts."""
        return recap.recap_ppn(self._desk(), audits.read_period(self._desk(), period))

    @tool
    def make_spreadsheet(self, content: Findings | PpnRecap) -> File:
        """Write findings or a PPN recap to an XLSX file, which is kept with the run."""
        desk = self._desk()
        if isinstance(content, Findings):
            findings = self.env["teliti.finding"].search(audits.findings_domain(desk, content))
            name, raw = spreadsheets.of_findings(findings)
        else:
            name, raw = spreadsheets.of_recap(self.env, content)
        file = desk.run._attach(name, raw)
        return File(id=file.id, name=name, summary=desk.say(f"Made {name}.", f"{name} sudah dibuat."))

    @tool
    def notify_me(self, subject: Text, about: Report | None = None, file: File | None = None) -> Report:
        """Give the user an activity, with the summary of a result and a link to a file."""
        desk = self._desk()
        lines = list(about.summary.splitlines()) if about else []
        if file:
            lines.append(Markup('<a href="/web/content/%s?download=true">%s</a>') % (file.id, file.name))
        desk.run._notify(subject, lines)
        return Report(summary=desk.say("You have an activity about it.", "Anda mendapat aktivitas tentang ini."))
