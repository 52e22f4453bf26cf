<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="access_memory" model="ir.model.access">
        <field name="name">teliti.memory</field>
        <field name="model_id" ref="model_teliti_memory"/>
        <field name="group_id" ref="account.group_account_invoice"/>
        <field name="perm_read" eval="True"/>
        <field name="perm_write" eval="True"/>
        <field name="perm_create" eval="True"/>
        <field name="perm_unlink" eval="True"/>
    </record>

    <record id="access_forgetting" model="ir.model.access">
        <field name="name">teliti.forgetting</field>
        <field name="model_id" ref="model_teliti_forgetting"/>
        <field name="group_id" ref="base.group_system"/>
        <field name="perm_read" eval="True"/>
    </record>

    <record id="memory_company" model="ir.rule">
        <field name="name">Teliti memories: company</field>
        <field name="model_id" ref="model_teliti_memory"/>
        <field name="domain_force">[('company_id', 'in', company_ids)]</field>
    </record>

    <record id="forgetting_company" model="ir.rule">
        <field name="name">Teliti forgettings: company</field>
        <field name="model_id" ref="model_teliti_forgetting"/>
        <field name="domain_force">[('company_id', 'in', company_ids)]</field>
    </record>
</odoo>
