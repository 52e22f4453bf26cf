<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="assistant_action" model="ir.actions.client">
        <field name="name">Ask Teliti</field>
        <field name="tag">teliti.assistant</field>
        <field name="path">teliti</field>
    </record>

    <menuitem id="teliti_menu" name="Teliti" parent="account.menu_finance" sequence="15" groups="account.group_account_invoice">
        <menuitem id="assistant_menu" action="assistant_action" sequence="10"/>
        <menuitem id="teliti_approval_menu" action="teliti_approval_action" sequence="20"/>
        <menuitem id="teliti_finding_menu" action="teliti_finding_action" sequence="22"/>
        <menuitem id="teliti_audit_menu" action="teliti_audit_action" sequence="24"/>
        <menuitem id="teliti_routine_menu" action="teliti_routine_action" sequence="26" groups="account.group_account_manager"/>
        <menuitem id="teliti_run_menu" action="teliti_run_action" sequence="30"/>
        <menuitem id="configuration_menu" name="Configuration" sequence="90" groups="base.group_system,account.group_account_manager">
            <menuitem id="teliti_rule_menu" action="teliti_rule_action" sequence="10"/>
            <menuitem id="teliti_audit_check_menu" action="teliti_audit_check_action" sequence="15"/>
            <menuitem id="settings_menu" action="res_config_settings_action" sequence="20" groups="base.group_system"/>
        </menuitem>
    </menuitem>
</odoo>
