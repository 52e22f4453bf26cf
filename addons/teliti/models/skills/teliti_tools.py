"""The tool that hands over free text, and which tools a skill may call without asking."""

from odoo import models

from teliti_agent.skills.skill import LOOKUPS, WRITING_TOOL
from teliti_agent.skills.writing import Written
from teliti_verifiers.ledger.outcome import Check

from ...books import tool


class TelitiTools(models.AbstractModel):
    _inherit = "teliti.tools"

    def _private_tools(self) -> set[str]:
        return {*super()._private_tools(), WRITING_TOOL}

    def _reading_tools(self) -> set[str]:
        """Those that change nothing. An administrator's skill asks the user before it calls any other."""
        return {*LOOKUPS, "calculate", "calculate_ppn", "recap_ppn", "audit_books"}

    @tool
    def write_text(self) -> Written:
        """Give the text that the language model wrote for a request in words. It sends nothing."""
        desk = self._desk()
        # With no argument, no caller can pass a text of its own off as the model's.
        if not (text := desk.run.streamed):
            desk.refuse("Only a request in words can have a text written.", "Teks hanya ditulis atas permintaan.")
        # A text that fails this check is withheld while it is written, and never comes here.
        desk.work.checks.append(Check("figures", "passed"))
        label = desk.say(
            "Written by the language model and not checked, so read it before you use it. Nothing was sent.",
            "Ditulis oleh model bahasa dan tidak diperiksa, jadi baca dulu sebelum dipakai. Tidak ada yang dikirim.",
        )
        return Written(summary=f"{label}\n\n{text}", text=text)
