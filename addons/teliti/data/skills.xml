<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- An upgrade writes these fields again. What an administrator edits is in other fields, and stays. -->
    <record id="skill_bookkeeping" model="teliti.skill">
        <field name="name">Bookkeeping</field>
        <field name="sequence">10</field>
        <field name="intents">ppn, calc, invoice, bill, either, journal, show, post, partner, account</field>
        <field name="tool_names">calculate, calculate_ppn, find_partner, find_account, find_documents, show_document, create_invoice, create_bill, create_entry, revise_draft, revise_entry, post_document</field>
    </record>

    <record id="skill_audits" model="teliti.skill">
        <field name="name">Audits</field>
        <field name="sequence">20</field>
        <field name="intents">audit</field>
        <field name="tool_names">audit_books</field>
    </record>

    <record id="skill_questions" model="teliti.skill">
        <field name="name">Questions about the books</field>
        <field name="sequence">30</field>
        <field name="intents">query</field>
        <field name="tool_names">query_books, find_partner, find_account</field>
    </record>

    <record id="skill_documents" model="teliti.skill">
        <field name="name">Documents</field>
        <field name="sequence">40</field>
        <field name="intents">policy, digest</field>
        <field name="tool_names">search_library, digest_document</field>
    </record>

    <record id="skill_memory" model="teliti.skill">
        <field name="name">Memory</field>
        <field name="sequence">50</field>
        <field name="intents">remember, memories</field>
        <field name="tool_names">remember_account, remember_nickname, list_memories, find_partner, find_account</field>
    </record>

    <record id="skill_week" model="teliti.skill">
        <field name="name">The week's plan</field>
        <field name="sequence">60</field>
        <field name="intents">week</field>
        <field name="tool_names">plan_week</field>
    </record>

    <record id="skill_writing" model="teliti.skill">
        <field name="name">Writing</field>
        <field name="sequence">70</field>
        <field name="intents">write</field>
        <field name="tool_names">write_text, find_partner, find_documents, show_document</field>
    </record>

    <data noupdate="1">
        <record id="skill_writing" model="teliti.skill">
            <field name="instructions">Be brief and polite.</field>
        </record>
    </data>
</odoo>
