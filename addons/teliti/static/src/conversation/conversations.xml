<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Conversations">
        <nav class="o_teliti_conversations d-flex flex-column overflow-hidden" aria-label="Conversations">
            <div class="p-2">
                <div class="d-flex align-items-center gap-2 px-2 border rounded bg-view">
                    <i class="oi oi-search text-muted" aria-hidden="true"/>
                    <input t-ref="search" type="search" class="form-control border-0 px-0" maxlength="200"
                           placeholder="Search conversations…" aria-label="Search conversations"
                           t-on-input="(event) => list.search(event.target.value)"/>
                </div>
            </div>
            <div t-if="list.error" class="o_teliti_text alert alert-warning mx-2 mb-2 px-3 py-2" role="alert" t-esc="list.error"/>
            <div class="flex-grow-1 overflow-auto px-2 pb-2">
                <ul class="list-unstyled m-0">
                    <li t-foreach="list.rows" t-as="row" t-key="row.id" class="o_teliti_row d-flex align-items-start rounded"
                        t-att-class="{ o_teliti_current: row.id === place.conversation?.id }" t-att-data-status="row.status">
                        <button type="button" class="flex-grow-1 overflow-hidden p-2 border-0 rounded bg-transparent text-reset text-start"
                                t-att-title="row.title" t-att-aria-current="row.id === place.conversation?.id and 'true'" t-on-click="() => this.open(row)">
                            <span class="o_teliti_title d-block text-truncate" t-att-class="{ 'fw-bolder': status(row) and row.status === 'unread' }" t-out="highlight(row.title)"/>
                            <span t-if="row.match and row.match.text !== row.title" class="o_teliti_match small">
                                <span class="text-muted me-1">@<t t-esc="row.match.number"/></span>
                                <t t-out="highlight(row.match.text)"/>
                            </span>
                            <span class="d-block small text-muted text-truncate" t-esc="facts(row)"/>
                            <span t-if="status(row)" class="d-block small" t-att-class="status(row).tone">
                                <i class="fa me-1" t-att-class="status(row).icon" aria-hidden="true"/><t t-esc="status(row).word"/>
                            </span>
                        </button>
                        <button type="button" class="o_teliti_remove btn btn-link text-muted px-2 mt-1" title="Remove conversation"
                                aria-label="Remove conversation" t-on-click="() => this.remove(row)">
                            <i class="fa fa-trash-o" aria-hidden="true"/>
                        </button>
                    </li>
                </ul>
                <button t-if="list.found?.more" type="button" class="btn btn-link w-100" t-on-click="() => list.showMore()">Show more</button>
                <p t-if="list.found and !list.rows.length" class="p-2 text-muted text-center" role="status">
                    <t t-if="list.found.words.trim()">No conversation has these words.</t>
                    <t t-else="">Your conversations will be listed here.</t>
                </p>
            </div>
        </nav>
    </t>

    <t t-name="teliti.ListButton">
        <button type="button" class="o_teliti_list_button btn position-relative" t-att-class="{ active: state.listing, [tone]: true }"
                title="Conversations" aria-label="Conversations" t-att-aria-expanded="state.listing ? 'true' : 'false'"
                t-on-click="() => this.showList(!state.listing)">
            <i class="fa fa-history" aria-hidden="true"/>
            <i t-if="hasNews" class="o_teliti_news fa fa-circle position-absolute top-0 end-0 small text-primary" title="New answer"/>
        </button>
    </t>
</templates>
