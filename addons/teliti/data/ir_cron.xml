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

    <!-- Further lanes, so that several cron workers take requests side by side. -->
    <record id="cron_runs_2" model="ir.cron">
        <field name="name">Teliti: work on requests (2)</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="state">code</field>
        <field name="code">model._work()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">1</field>
        <field name="interval_type">hours</field>
        <field name="priority">0</field>
    </record>

    <record id="cron_runs_3" model="ir.cron">
        <field name="name">Teliti: work on requests (3)</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="state">code</field>
        <field name="code">model._work()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">1</field>
        <field name="interval_type">hours</field>
        <field name="priority">0</field>
    </record>

    <record id="cron_runs_4" model="ir.cron">
        <field name="name">Teliti: work on requests (4)</field>
        <field name="model_id" ref="model_teliti_run"/>
        <field name="state">code</field>
        <field name="code">model._work()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">1</field>
        <field name="interval_type">hours</field>
        <field name="priority">0</field>
    </record>
</odoo>
