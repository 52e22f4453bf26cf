<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- A conversation's files are attached to it, so this rule guards them too. -->
    <record id="conversation_company" model="ir.rule">
        <field name="name">Teliti conversations: own, in their company, until removed</field>
        <field name="model_id" ref="model_teliti_conversation"/>
        <field name="domain_force">[('company_id', 'in', company_ids), ('user_id', '=', user.id), ('removed', '=', False)]</field>
    </record>
</odoo>
