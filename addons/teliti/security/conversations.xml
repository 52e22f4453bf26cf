<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="conversation_company" model="ir.rule">
        <field name="name">Teliti conversations: own, in their company</field>
        <field name="model_id" ref="model_teliti_conversation"/>
        <field name="domain_force">[('company_id', 'in', company_ids), ('user_id', '=', user.id)]</field>
    </record>
</odoo>
