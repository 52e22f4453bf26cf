<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Link">
        <a t-attf-href="/odoo/{{ props.resModel }}/{{ props.resId }}" t-att-class="props.class" t-on-click.stop="open"><t t-slot="default"/></a>
    </t>
</templates>
