<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- Each upload triggers this at once. The interval catches a lost trigger, and another release's index. -->
    <record id="cron_documents" model="ir.cron">
        <field name="name">Teliti: read documents</field>
        <field name="model_id" ref="model_teliti_document"/>
        <field name="state">code</field>
        <field name="code">model._work()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">15</field>
        <field name="interval_type">minutes</field>
        <field name="priority">10</field>
    </record>
</odoo>
