<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- It grants nothing. Odoo warns of a model that has no such record. -->
    <record id="access_teliti_server_key" model="ir.model.access">
        <field name="name">teliti.server.key: nobody</field>
        <field name="model_id" ref="model_teliti_server_key"/>
        <field name="group_id" ref="base.group_system"/>
        <field name="perm_read" eval="False"/>
    </record>
</odoo>
