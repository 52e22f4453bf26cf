<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_run_view_list" model="ir.ui.view">
        <field name="name">teliti.run.list</field>
        <field name="model">teliti.run</field>
        <field name="arch" type="xml">
            <list create="false" edit="false" delete="false" duplicate="false">
                <field name="create_date" string="Date"/>
                <field name="user_id" widget="many2one_avatar_user"/>
                <field name="conversation_id" optional="hide"/>
                <field name="number" string="Message" optional="hide"/>
                <field name="text" class="text-nowrap"/>
                <field name="answer" class="text-nowrap" optional="hide"/>
                <field name="move_ids" widget="many2many_tags" optional="show"/>
                <field name="model_name" optional="hide"/>
                <field name="company_id" groups="base.group_multi_company" optional="hide"/>
                <field name="state" widget="badge" decoration-success="state == 'done'" decoration-info="state in ('queued', 'running')"
                       decoration-warning="state in ('needs_input', 'needs_approval')" decoration-danger="state in ('refused', 'failed')"/>
            </list>
        </field>
    </record>

    <record id="teliti_run_view_kanban" model="ir.ui.view">
        <field name="name">teliti.run.kanban</field>
        <field name="model">teliti.run</field>
        <field name="arch" type="xml">
            <kanban create="false" records_draggable="false">
                <templates>
                    <t t-name="card">
                        <field name="text" class="fw-bold text-truncate"/>
                        <footer>
                            <field name="user_id" widget="many2one_avatar_user"/>
                            <field name="create_date" class="text-muted"/>
                            <field name="state" widget="badge" class="ms-auto" decoration-success="state == 'done'"
                                   decoration-info="state in ('queued', 'running')" decoration-danger="state in ('refused', 'failed')"
                                   decoration-warning="state in ('needs_input', 'needs_approval')"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="teliti_run_view_form" model="ir.ui.view">
        <field name="name">teliti.run.form</field>
        <field name="model">teliti.run</field>
        <field name="arch" type="xml">
            <form create="false" edit="false" delete="false" duplicate="false">
                <header>
                    <button name="cancel" type="object" string="Cancel request" invisible="state in ('done', 'refused', 'failed', 'cancelled')"/>
                    <field name="state" widget="statusbar" statusbar_visible="queued,running,done"/>
                </header>
                <sheet>
                    <label for="text"/>
                    <h2><field name="text"/></h2>
                    <group>
                        <group>
                            <field name="user_id" widget="many2one_avatar_user"/>
                            <field name="create_date" string="Date"/>
                            <field name="conversation_id" options="{'no_open': True}"/>
                            <field name="number" string="Message"/>
                            <field name="company_id" groups="base.group_multi_company"/>
                        </group>
                        <group>
                            <field name="model_name" invisible="not model_name"/>
                            <field name="version_id" invisible="not version_id" groups="account.group_account_manager"/>
                            <field name="language"/>
                            <field name="move_ids" widget="many2many_tags" invisible="not move_ids"/>
                        </group>
                    </group>
                    <notebook>
                        <page name="result" string="Result">
                            <widget name="teliti_outcome"/>
                        </page>
                        <page name="log" string="Log">
                            <field name="event_ids">
                                <list limit="200" decoration-muted="undone or status == 'skipped'">
                                    <field name="create_date" string="Date" options="{'show_seconds': True}" optional="hide"/>
                                    <field name="user_id" optional="hide"/>
                                    <field name="kind" width="110px"/>
                                    <field name="name" width="130px"/>
                                    <field name="detail" class="text-nowrap"/>
                                    <field name="undone" optional="hide"/>
                                    <field name="tokens" optional="hide"/>
                                    <field name="seconds" optional="show"/>
                                    <field name="status" widget="badge" decoration-success="status == 'ok'" decoration-danger="status == 'stopped'"/>
                                </list>
                                <form string="Log Line">
                                    <group>
                                        <group>
                                            <field name="kind"/>
                                            <field name="name" invisible="not name"/>
                                            <field name="status"/>
                                            <field name="undone"/>
                                        </group>
                                        <group>
                                            <field name="user_id"/>
                                            <field name="create_date" string="Date" options="{'show_seconds': True}"/>
                                            <field name="seconds"/>
                                            <field name="tokens"/>
                                        </group>
                                    </group>
                                    <field name="detail" class="font-monospace text-break"/>
                                </form>
                            </field>
                        </page>
                        <page name="approvals" string="Approvals" invisible="not approval_ids">
                            <field name="approval_ids"/>
                        </page>
                    </notebook>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_run_view_search" model="ir.ui.view">
        <field name="name">teliti.run.search</field>
        <field name="model">teliti.run</field>
        <field name="arch" type="xml">
            <search>
                <field name="text"/>
                <field name="answer"/>
                <field name="user_id"/>
                <field name="move_ids"/>
                <filter name="mine" string="My Requests" domain="[('user_id', '=', uid)]"/>
                <separator/>
                <filter name="done" string="Done" domain="[('state', '=', 'done')]"/>
                <filter name="waiting" string="Waiting" domain="[('state', 'in', ('needs_input', 'needs_approval'))]"/>
                <filter name="not_done" string="Refused or Failed" domain="[('state', 'in', ('refused', 'failed'))]"/>
                <separator/>
                <filter name="date" string="Date" date="create_date"/>
                <group>
                    <filter name="by_user" string="Asked By" context="{'group_by': 'user_id'}"/>
                    <filter name="by_conversation" string="Conversation" context="{'group_by': 'conversation_id'}"/>
                    <filter name="by_state" string="Status" context="{'group_by': 'state'}"/>
                    <filter name="by_date" string="Date" context="{'group_by': 'create_date:day'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="teliti_run_action" model="ir.actions.act_window">
        <field name="name">Audit Log</field>
        <field name="res_model">teliti.run</field>
        <field name="path">teliti-log</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">No requests to show</p>
            <p>Each request to Teliti is kept here, with its steps, checks and approvals. Nobody can edit or delete it.</p>
        </field>
    </record>

    <record id="teliti_run_action_of_move" model="ir.actions.act_window">
        <field name="name">Teliti Runs</field>
        <field name="res_model">teliti.run</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="domain">[('move_ids', 'in', [active_id])]</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">No requests to show</p>
            <p>You see your own requests. An accounting manager sees everyone's.</p>
        </field>
    </record>
</odoo>
