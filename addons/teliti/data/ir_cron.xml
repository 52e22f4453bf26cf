<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- Each request triggers this at once. The interval only catches a trigger that was lost. -->
    <record id="cron_runs" model="ir.cron">
        <field name="name">Teliti: work on requests</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="state">code</field>
        <field name="code">model._work()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">5</field>
        <field name="interval_type">minutes</field>
        <field name="priority">0</field>
    </record>
</odoo>
