<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Assumptions">
        <section class="o_teliti_assumptions">
            <h4 class="o_teliti_heading">Assumptions</h4>
            <ul class="m-0 ps-3" t-att-lang="props.language">
                <li t-foreach="props.assumptions" t-as="assumption" t-key="assumption_index" class="o_teliti_text" t-esc="assumption"/>
            </ul>
        </section>
    </t>
</templates>
