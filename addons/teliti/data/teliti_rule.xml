<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="rule_approval_limit" model="teliti.rule">
        <field name="name">Posting above the limit needs approval</field>
        <field name="code">approval_limit</field>
    </record>

    <record id="rule_forbid_tools" model="teliti.rule">
        <field name="name">Forbidden tools</field>
        <field name="code">forbid_tools</field>
    </record>

    <record id="rule_no_deletion" model="teliti.rule">
        <field name="name">Teliti deletes nothing</field>
        <field name="code">no_deletion</field>
    </record>

    <record id="rule_no_posted_edit" model="teliti.rule">
        <field name="name">Teliti edits no posted entry</field>
        <field name="code">no_posted_edit</field>
    </record>
</odoo>
