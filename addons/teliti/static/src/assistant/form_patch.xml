<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-inherit="web.FormView" t-inherit-mode="extension">
        <xpath expr="//Layout" position="inside">
            <t t-set-slot="control-panel-navigation-additional">
                <t t-if="TelitiLauncher" t-component="TelitiLauncher" record="model.root"/>
            </t>
        </xpath>
    </t>
</templates>
