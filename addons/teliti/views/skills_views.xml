<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="teliti_skill_view_list" model="ir.ui.view">
        <field name="name">teliti.skill.list</field>
        <field name="model">teliti.skill</field>
        <field name="arch" type="xml">
            <list decoration-muted="not active">
                <field name="name" width="240px"/>
                <field name="tool_names"/>
                <field name="withheld_tool_names" width="160px"/>
                <field name="built_in" width="80px"/>
                <field name="active" widget="boolean_toggle"/>
            </list>
        </field>
    </record>

    <record id="teliti_skill_view_form" model="ir.ui.view">
        <field name="name">teliti.skill.form</field>
        <field name="model">teliti.skill</field>
        <field name="arch" type="xml">
            <form>
                <div class="alert alert-info" role="status" invisible="not built_in">Teliti knows this skill's requests already. Add an example for a wording that it misses.</div>
                <div class="alert alert-info" role="status" invisible="built_in">A request that is close to an example comes to this skill. With tools, Teliti calls one of them. With none, it answers in free text.</div>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <label for="name"/>
                        <h1><field name="name" readonly="built_in" widget="text" options="{'line_breaks': False}" placeholder="e.g. PPN recap"/></h1>
                    </div>
                    <group>
                        <field name="examples" required="not built_in" placeholder="One request on each line, in each language that people use"/>
                        <field name="instructions" invisible="built_in and intents != 'write'" placeholder="e.g. Be brief and polite. Sign as the Finance Team."/>
                        <field name="tool_names" readonly="built_in" widget="text" options="{'line_breaks': False}" placeholder="e.g. recap_ppn"/>
                        <field name="withheld_tool_names" invisible="not built_in" placeholder="e.g. post_document"/>
                        <field name="active" widget="boolean_toggle"/>
                    </group>
                    <notebook>
                        <page name="known_tools" string="Available Tools">
                            <field name="known_tools" class="text-muted"/>
                        </page>
                    </notebook>
                </sheet>
            </form>
        </field>
    </record>

    <record id="teliti_run_view_form_skill" model="ir.ui.view">
        <field name="name">teliti.run.form.skill</field>
        <field name="model">teliti.run</field>
        <field name="inherit_id" ref="teliti_run_view_form"/>
        <field name="arch" type="xml">
            <field name="model_name" position="after">
                <field name="skill_id" invisible="not skill_id"/>
            </field>
        </field>
    </record>

    <record id="teliti_skill_action" model="ir.actions.act_window">
        <field name="name">Skills</field>
        <field name="res_model">teliti.skill</field>
        <field name="path">teliti-skills</field>
        <field name="view_mode">list,form</field>
        <field name="context">{'active_test': False}</field>
    </record>

    <menuitem id="teliti_skill_menu" action="teliti_skill_action" parent="configuration_menu" sequence="12"/>
</odoo>
