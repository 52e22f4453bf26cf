<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Figures">
        <table class="o_teliti_figures w-100" aria-label="Figures">
            <tbody>
                <tr t-foreach="rows" t-as="row" t-key="row.name" t-att-data-name="row.name"
                    t-att-class="{ 'text-muted': row.name === 'dpp', 'border-top fs-4 fw-bolder': row.name === 'total' }">
                    <th scope="row" class="py-1" t-att-class="row.name === 'total' ? 'fw-bolder' : 'fw-normal'" t-esc="row.label"/>
                    <td class="o_teliti_amount py-1" t-esc="row.text"/>
                </tr>
            </tbody>
        </table>
    </t>
</templates>
