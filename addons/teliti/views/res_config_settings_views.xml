<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="approvers_action" model="ir.actions.act_window">
        <field name="name">Approvers</field>
        <field name="res_model">res.users</field>
        <field name="view_mode">list,form</field>
        <field name="domain" eval="[('all_group_ids', 'in', [ref('group_approver')])]"/>
        <field name="context">{'create': False}</field>
    </record>

    <record id="res_config_settings_view_form" model="ir.ui.view">
        <field name="name">res.config.settings.form.teliti</field>
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="account.res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <app name="account" position="after">
                <app data-string="Teliti" string="Teliti" name="teliti" groups="base.group_system">
                    <block title="Language Model" id="teliti_model">
                        <setting help="teliti serve, llama-server or Ollama. Requests are sent to it, so keep it on your own network.">
                            <field name="teliti_model_url" class="w-100" placeholder="http://127.0.0.1:8070"/>
                            <field name="teliti_builtin_url" invisible="1"/> <!-- The widget reads it. -->
                            <widget name="teliti_model_test"/>
                        </setting>
                        <setting help="Needed where the server has several. Test the connection to list them.">
                            <field name="teliti_model_name" class="w-100" placeholder="The server's only model"/>
                        </setting>
                        <setting help="Only if the server asks for one. It is sent to this URL alone, and is never shown again.">
                            <!-- Without new-password, a browser would fill in the administrator's own. -->
                            <field name="teliti_api_key" class="w-100" password="True" autocomplete="new-password" invisible="teliti_forget_key"/>
                            <div invisible="not teliti_has_key" class="mt-2">
                                <div class="text-muted">A key is saved for this server.</div>
                                <field name="teliti_forget_key" class="w-auto"/>
                                <label for="teliti_forget_key" class="fw-normal"/>
                            </div>
                        </setting>
                    </block>
                    <block title="Approvals" id="teliti_approvals">
                        <setting company_dependent="1" help="A draft that Teliti created or was asked to post needs approval while its total, tax included, is above this amount.">
                            <field name="teliti_limit"/>
                        </setting>
                        <setting string="Approvers" help="Accounting managers approve by default. Nobody approves their own request.">
                            <div>
                                <button name="%(approvers_action)d" type="action" string="Approvers" icon="oi-arrow-right" class="btn-link"/>
                            </div>
                            <div>
                                <button name="%(teliti_rule_action)d" type="action" string="Rules" icon="oi-arrow-right" class="btn-link"/>
                            </div>
                        </setting>
                    </block>
                    <block title="Audits" id="teliti_audits">
                        <setting company_dependent="1" help="The nightly audit runs with this user's rights, and tells them what is new.">
                            <field name="teliti_responsible_id" domain="[('share', '=', False)]" options="{'no_create': True}" placeholder="The first accounting manager"/>
                            <div>
                                <button name="%(teliti_audit_check_action)d" type="action" string="Audit Checks" icon="oi-arrow-right" class="btn-link"/>
                            </div>
                        </setting>
                    </block>
                </app>
            </app>
        </field>
    </record>

    <record id="res_config_settings_action" model="ir.actions.act_window">
        <field name="name">Settings</field>
        <field name="res_model">res.config.settings</field>
        <field name="path">teliti-settings</field>
        <field name="view_mode">form</field>
        <field name="context">{'module': 'teliti', 'bin_size': False}</field>
    </record>
</odoo>
