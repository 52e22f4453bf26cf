<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_routine_view_list" model="ir.ui.view">
        <field name="name">teliti.routine.list</field>
        <field name="model">teliti.routine</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
                <field name="owner_id" widget="many2one_avatar_user"/>
                <field name="schedule_ids" string="Scheduled" widget="many2many_tags"/>
            </list>
        </field>
    </record>

    <record id="teliti_routine_view_form" model="ir.ui.view">
        <field name="name">teliti.routine.form</field>
        <field name="model">teliti.routine</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_publish" type="object" string="Publish" class="btn-primary" invisible="is_published or not can_edit"/>
                    <button name="action_run" type="object" string="Run now" invisible="not version_ids or (owner_id and owner_id != uid)"/>
                </header>
                <div class="alert alert-info" role="status" invisible="is_published or not version_ids">This draft is not published. Run now uses the latest version, and each schedule its own.</div>
                <div class="alert alert-info" role="status" invisible="can_edit">Only its owner or an administrator changes a routine. Duplicate it to have your own.</div>
                <sheet>
                    <div class="oe_button_box" name="button_box">
                        <button name="action_runs" type="object" class="oe_stat_button" icon="fa-history" string="Runs" invisible="not version_ids"/>
                    </div>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <label for="name"/>
                        <h1><field name="name" readonly="not can_edit" placeholder="e.g. Last month's errors"/></h1>
                    </div>
                    <group>
                        <group>
                            <field name="owner_id" groups="base.group_system" options="{'no_create': True}" placeholder="Responsible for Audits"/>
                            <field name="owner_id" groups="!base.group_system" widget="many2one_avatar_user" readonly="1" invisible="not owner_id"/>
                        </group>
                    </group>
                    <notebook>
                        <page name="steps" string="Steps">
                            <field name="step_ids" readonly="not can_edit">
                                <list>
                                    <field name="sequence" widget="handle"/>
                                    <field name="name"/>
                                    <field name="tool"/>
                                    <field name="takes"/>
                                </list>
                                <form string="Step">
                                    <group>
                                        <field name="name" placeholder="e.g. audit"/>
                                        <field name="tool"/>
                                        <field name="purpose" invisible="not tool"/>
                                        <field name="gives" invisible="not tool"/>
                                    </group>
                                    <field name="input_ids" invisible="not tool">
                                        <list editable="bottom">
                                            <field name="name"/>
                                            <field name="kind"/>
                                            <field name="needed"/>
                                            <field name="text"/>
                                            <field name="source"/>
                                        </list>
                                    </field>
                                    <p class="text-muted" invisible="not tool">Type a value, such as "last month", or take it from another step, such as "audit.findings".</p>
                                </form>
                            </field>
                        </page>
                        <page name="versions" string="Versions" invisible="not version_ids">
                            <field name="version_ids" readonly="1">
                                <list no_open="True">
                                    <field name="number"/>
                                    <field name="create_date" string="Published"/>
                                    <field name="create_uid" string="By" widget="many2one_avatar_user"/>
                                    <field name="steps"/>
                                </list>
                            </field>
                        </page>
                        <page name="schedules" string="Schedules" invisible="not version_ids">
                            <field name="schedule_ids" readonly="not can_edit">
                                <list editable="bottom">
                                    <field name="enabled"/>
                                    <field name="version_id" domain="[('routine_id', '=', parent.id)]" options="{'no_create': True, 'no_open': True}"/>
                                    <field name="interval_number" required="1"/>
                                    <field name="interval_type" required="1"/>
                                    <field name="nextcall" required="1"/>
                                    <field name="company_id" groups="base.group_multi_company" options="{'no_create': True}" placeholder="Every company"/>
                                    <field name="country_id" optional="hide" options="{'no_create': True}"/>
                                </list>
                            </field>
                        </page>
                    </notebook>
                </sheet>
                <chatter/>
            </form>
        </field>
    </record>

    <record id="teliti_routine_action" model="ir.actions.act_window">
        <field name="name">Routines</field>
        <field name="res_model">teliti.routine</field>
        <field name="path">teliti-routines</field>
        <field name="view_mode">list,form</field>
    </record>
</odoo>
