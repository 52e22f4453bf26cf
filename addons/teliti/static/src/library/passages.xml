<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Passages">
        <figure t-foreach="props.result.quotes" t-as="quote" t-key="quote_index" class="o_teliti_passage m-0 px-3 py-2 border rounded-3">
            <figcaption class="small mb-1 text-break">
                <Link class="'fw-bold'" resModel="'teliti.document'" resId="quote.document_id"><t t-esc="quote.document"/></Link>
                <span class="text-muted">, <t t-esc="page(quote)"/></span>
                <div t-if="quote.heading" class="text-muted text-truncate" t-att-title="quote.heading" t-esc="quote.heading.split(' › ').at(-1)"/>
            </figcaption>
            <blockquote class="d-flex flex-column gap-1 m-0 p-0 border-0 fst-normal">
                <t t-foreach="blocks(quote)" t-as="block" t-key="block_index">
                    <div t-if="block.rows" class="table-responsive">
                        <table class="table table-sm m-0">
                            <tr t-foreach="block.rows" t-as="row" t-key="row_index" t-att-class="{ 'fw-bold': row.marked }">
                                <td t-foreach="row.cells" t-as="cell" t-key="cell_index" class="px-1 border-bottom" t-esc="cell"/>
                            </tr>
                        </table>
                    </div>
                    <div t-else="" class="o_teliti_text"><t t-esc="block.before"/><strong t-if="block.match" t-esc="block.match"/><t t-if="block.after" t-esc="block.after"/></div>
                </t>
            </blockquote>
        </figure>
    </t>
</templates>
