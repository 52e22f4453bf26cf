<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="activity_approval" model="mail.activity.type">
        <field name="name">Approve a posting</field>
        <field name="icon">fa-check-square-o</field>
        <field name="res_model">account.move</field>
    </record>

    <record id="activity_audit" model="mail.activity.type">
        <field name="name">Review the audit</field>
        <field name="icon">fa-search</field>
        <field name="res_model">teliti.audit</field>
    </record>

    <record id="activity_routine" model="mail.activity.type">
        <field name="name">From a routine</field>
        <field name="icon">fa-cogs</field>
        <field name="sequence">90</field>
    </record>
</odoo>
