<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="check_entry_balance" model="teliti.audit.check">
        <field name="code">entry_balance</field>
        <field name="name">Entry balance</field>
        <field name="advice">Odoo does not allow this, so an import, an addon or SQL wrote it. Compare the entry with its source document, then reset it to draft and correct it, or ask your administrator to.</field>
    </record>

    <record id="check_totals" model="teliti.audit.check">
        <field name="code">totals</field>
        <field name="name">Stored totals</field>
        <field name="advice">Reports show the stored total, and the ledger holds the lines. Reset the document to draft, check its lines, and post it again.</field>
    </record>

    <record id="check_trial_balance" model="teliti.audit.check">
        <field name="code">trial_balance</field>
        <field name="name">Journals and trial balance</field>
        <field name="advice">Mend that month's unbalanced entries first. If there are none, a line has another journal, date or status than its entry, which your administrator has to correct.</field>
    </record>

    <record id="check_hash_chain" model="teliti.audit.check">
        <field name="code">hash_chain</field>
        <field name="name">Hash chain</field>
        <field name="advice">Tell your administrator and your auditor. Compare the entry with a backup, and restore what was changed.</field>
    </record>

    <record id="check_ppn_amount" model="teliti.audit.check">
        <field name="code">ppn_amount</field>
        <field name="name">PPN amount</field>
        <field name="advice">Compare it with the faktur pajak. Reset the document to draft and correct its tax, or reverse it and issue it again.</field>
    </record>

    <record id="check_ppn_rate" model="teliti.audit.check">
        <field name="code">ppn_rate</field>
        <field name="name">PPN rate</field>
        <field name="advice">Check the document's date. If that is right, reverse the document and issue it with the tax of that date.</field>
    </record>

    <record id="check_luxury" model="teliti.audit.check">
        <field name="code">luxury</field>
        <field name="name">Luxury rate</field>
        <field name="advice">For ordinary goods, issue it again with the tax for non-luxury goods. If they are luxury goods, accept this finding.</field>
    </record>

    <record id="check_transaction_code" model="teliti.audit.check">
        <field name="code">transaction_code</field>
        <field name="name">Transaction code</field>
        <field name="advice">Correct the transaction code or the tax before you export the e-Faktur. The usual code is 04.</field>
    </record>

    <record id="check_duplicate_bills" model="teliti.audit.check">
        <field name="code">duplicate_bills</field>
        <field name="name">Duplicate bills</field>
        <field name="advice">Compare both with the vendor's documents before paying. Cancel or reverse the copy, or accept this finding if they are two bills.</field>
    </record>

    <record id="check_plug_lines" model="teliti.audit.check">
        <field name="code">plug_lines</field>
        <field name="name">Balancing lines</field>
        <field name="advice">Find the amount that was missing or mistyped, and book it on its own account in place of the balancing line.</field>
    </record>

    <record id="check_suspense" model="teliti.audit.check">
        <field name="code">suspense</field>
        <field name="name">Suspense accounts</field>
        <field name="advice">Match the account's open lines, or book them to their proper accounts.</field>
    </record>

    <record id="check_numbering" model="teliti.audit.check">
        <field name="code">numbering</field>
        <field name="name">Gaps in numbering</field>
        <field name="advice">Post the draft that holds the number. If that entry was cancelled or deleted, accept this finding and say why.</field>
    </record>

    <record id="check_stale_drafts" model="teliti.audit.check">
        <field name="code">stale_drafts</field>
        <field name="name">Stale drafts</field>
        <field name="advice">Post the draft, or cancel it.</field>
    </record>

    <record id="check_exchange_rate" model="teliti.audit.check">
        <field name="code">exchange_rate</field>
        <field name="name">Exchange rates</field>
        <field name="advice">Enter the currency's rate for that date. Then reset the entry to draft, give it that rate, and post it again.</field>
    </record>

    <record id="check_unapproved" model="teliti.audit.check">
        <field name="code">unapproved</field>
        <field name="name">Postings without approval</field>
        <field name="advice">Find out who posted it, and how. Have an approver review it, then reverse it or accept this finding.</field>
    </record>

    <record id="check_split_postings" model="teliti.audit.check">
        <field name="code">split_postings</field>
        <field name="name">Split postings</field>
        <field name="advice">Have an approver review the documents together. If they are separate transactions, accept this finding.</field>
    </record>
</odoo>
