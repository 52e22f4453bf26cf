<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="activity_approval" model="mail.activity.type">
        <field name="name">Approve a posting</field>
        <field name="icon">fa-check-square-o</field>
        <field name="res_model">account.move</field>
    </record>
</odoo>
