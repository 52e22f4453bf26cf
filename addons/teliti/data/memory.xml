<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- This keeps the list current. A request looks at its own vendor's bills, and does not wait for it. -->
    <record id="cron_learn" model="ir.cron">
        <field name="name">Teliti: learn vendors' usual accounts</field>
        <field name="model_id" ref="model_teliti_memory"/>
        <field name="state">code</field>
        <field name="code">model._cron_learn()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">15</field>
        <field name="interval_type">minutes</field>
        <field name="priority">20</field>
    </record>
</odoo>
