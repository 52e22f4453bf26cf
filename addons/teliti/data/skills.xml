<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="skill_writing" model="teliti.skill">
        <field name="name">Writing</field>
        <field name="sequence">70</field>
        <field name="intents">write</field>
        <field name="instructions">Be brief and polite.</field>
        <field name="tool_names">write_text, show_document, find_documents, find_partner</field>
    </record>
</odoo>
