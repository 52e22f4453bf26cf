<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="access_teliti_source_user" model="ir.model.access">
        <field name="name">teliti.source user</field>
        <field name="model_id" ref="model_teliti_source"/>
        <field name="group_id" ref="account.group_account_invoice"/>
        <field name="perm_read" eval="True"/>
    </record>

    <record id="access_teliti_source_administrator" model="ir.model.access">
        <field name="name">teliti.source administrator</field>
        <field name="model_id" ref="model_teliti_source"/>
        <field name="group_id" ref="base.group_system"/>
        <field name="perm_read" eval="True"/>
        <field name="perm_write" eval="True"/>
        <field name="perm_create" eval="True"/>
        <field name="perm_unlink" eval="True"/>
    </record>
</odoo>
