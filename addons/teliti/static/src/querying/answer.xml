<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.QueryAnswer">
        <t t-set="result" t-value="props.result"/>
        <section t-if="result.count and result.rows.length" class="o_teliti_query d-flex flex-column gap-2">
            <div t-if="!isList and !result.query.group" class="o_teliti_query_figure fs-2 fw-bolder" t-esc="amount(result.rows[0])"/>
            <table t-else="" class="table table-sm m-0" t-att-aria-label="result.title">
                <thead>
                    <tr class="text-muted">
                        <th scope="col" class="ps-0" t-esc="result.headings[0].label"/>
                        <th t-if="hasAmount" scope="col" class="pe-0 text-end" t-esc="result.headings.at(-1).label"/>
                    </tr>
                </thead>
                <tbody>
                    <tr t-foreach="rows" t-as="row" t-key="row_index">
                        <td class="ps-0 text-break">
                            <Link t-if="isList" resModel="result.view.model" resId="row.key"><t t-esc="row.cells[0]"/></Link>
                            <t t-else="" t-esc="row.cells[0]"/>
                            <div t-foreach="details(row)" t-as="detail" t-key="detail_index" class="small text-muted">
                                <t t-if="detail_index or detail.type !== 'link'"><t t-esc="detail.label"/>: </t><t t-esc="detail.text"/>
                            </div>
                        </td>
                        <td t-if="hasAmount" class="o_teliti_amount pe-0" t-esc="amount(row)"/>
                    </tr>
                </tbody>
            </table>
            <button t-if="rows.length lt result.rows.length" type="button" class="btn btn-link btn-sm p-0 align-self-start"
                    t-on-click="() => state.unfolded = true" t-esc="showAll"/>
            <div class="d-flex flex-wrap gap-2">
                <button type="button" class="o_teliti_query_list btn btn-sm btn-secondary" t-on-click="() => this.open('list')">
                    <i class="oi oi-view-list me-1" aria-hidden="true"/>List
                </button>
                <button type="button" class="o_teliti_query_graph btn btn-sm btn-secondary" t-on-click="() => this.open('graph')">
                    <i class="fa fa-bar-chart me-1" aria-hidden="true"/>Graph
                </button>
                <button type="button" class="o_teliti_query_download btn btn-sm btn-secondary" t-on-click="download">
                    <i class="fa fa-download me-1" aria-hidden="true"/>XLSX
                </button>
            </div>
        </section>
    </t>
</templates>
