<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="routine_audit" model="teliti.routine">
        <field name="name">Nightly audit</field>
        <field name="owner_id" eval="False"/>
        <field name="step_ids" eval="[
            Command.create({'name': 'audit', 'tool': 'audit_books', 'input_ids': [Command.create({'name': 'period'})]}),
        ]"/>
    </record>
    <function model="teliti.routine" name="action_publish" eval="[ref('routine_audit')]"/>

    <record id="schedule_audit" model="teliti.schedule">
        <field name="routine_id" ref="routine_audit"/>
        <field name="version_id" model="teliti.routine" eval="obj().browse(ref('routine_audit')).version_ids[0].id"/>
    </record>

    <!-- 18:00 UTC is one in the morning in Jakarta. -->
    <record id="cron_audit" model="ir.cron">
        <field name="name">Teliti: nightly audit</field>
        <field name="model_id" ref="model_teliti_schedule"/>
        <field name="teliti_schedule_id" ref="schedule_audit"/>
        <field name="state">code</field>
        <field name="code">env.ref("teliti.schedule_audit")._fire()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">1</field>
        <field name="interval_type">days</field>
        <field name="nextcall" eval="(DateTime.now() + relativedelta(hours=7)).strftime('%Y-%m-%d 18:00:00')"/>
    </record>

    <record id="routine_recap" model="teliti.routine">
        <field name="name">Monthly PPN recap</field>
        <field name="owner_id" eval="False"/>
        <field name="step_ids" eval="[
            Command.create({'name': 'recap', 'tool': 'recap_ppn', 'input_ids': [
                Command.create({'name': 'period', 'text': 'last month'}),
            ]}),
            Command.create({'name': 'sheet', 'tool': 'make_spreadsheet', 'input_ids': [
                Command.create({'name': 'content', 'source': 'recap'}),
            ]}),
            Command.create({'name': 'notify', 'tool': 'notify_me', 'input_ids': [
                Command.create({'name': 'subject', 'text': 'PPN'}),
                Command.create({'name': 'about', 'source': 'recap'}),
                Command.create({'name': 'file', 'source': 'sheet'}),
            ]}),
        ]"/>
    </record>
    <function model="teliti.routine" name="action_publish" eval="[ref('routine_recap')]"/>

    <record id="schedule_recap" model="teliti.schedule">
        <field name="routine_id" ref="routine_recap"/>
        <field name="version_id" model="teliti.routine" eval="obj().browse(ref('routine_recap')).version_ids[0].id"/>
        <field name="country_id" ref="base.id"/>
        <field name="enabled" eval="True"/>
        <field name="interval_number">1</field>
        <field name="interval_type">months</field>
        <field name="nextcall" eval="(DateTime.now() + relativedelta(months=1)).strftime('%Y-%m-01 19:00:00')"/>
    </record>
</odoo>
