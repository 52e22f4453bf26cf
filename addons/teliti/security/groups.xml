<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="privilege_teliti" model="res.groups.privilege">
        <field name="name">Teliti</field>
        <field name="category_id" ref="base.module_category_accounting"/>
    </record>

    <record id="group_approver" model="res.groups">
        <field name="name">Approver</field>
        <field name="comment">Approves or rejects other people's postings above the limit.</field>
        <field name="privilege_id" ref="privilege_teliti"/>
        <field name="implied_ids" eval="[Command.link(ref('account.group_account_invoice'))]"/>
    </record>

    <!-- Only on installing, so that an administrator can take the managers out again. -->
    <data noupdate="1">
        <function model="res.groups" name="write">
            <value eval="[ref('account.group_account_manager')]"/>
            <value eval="{'implied_ids': [Command.link(ref('group_approver'))]}"/>
        </function>
    </data>
</odoo>
