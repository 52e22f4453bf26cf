<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Composer">
        <div class="o_teliti_composer border-top">
            <div class="o_teliti_column px-3 pt-3 pb-2">
                <div t-if="conversation.error" class="o_teliti_text alert alert-danger px-3 py-2 mb-2" role="alert" t-esc="conversation.error"/>
                <div t-elif="conversation.offline" class="alert alert-warning px-3 py-2 mb-2" role="status">Odoo cannot be reached. Trying again…</div>
                <div class="position-relative d-flex align-items-end gap-2">
                    <ul t-if="mentions.offers.length" id="o_teliti_offers" role="listbox" aria-label="Messages" t-on-mousedown.prevent=""
                        class="o_teliti_offers position-absolute bottom-100 w-100 list-unstyled overflow-auto mb-1 py-1 border rounded bg-view shadow">
                        <li t-foreach="mentions.offers" t-as="offer" t-key="offer.number" t-attf-id="o_teliti_offer_{{ offer_index }}" role="option"
                            class="px-3 py-1 text-truncate cursor-pointer" t-att-class="{ 'bg-200': offer_index === mentions.index }"
                            t-att-aria-selected="offer_index === mentions.index ? 'true' : 'false'"
                            t-on-mousemove="() => mentions.index = offer_index" t-on-click="() => this.take(offer)">
                            <b class="me-2">@<t t-esc="offer.number"/></b><t t-esc="offer.text"/>
                        </li>
                    </ul>
                    <div class="flex-grow-1">
                        <textarea t-ref="input" class="form-control border rounded px-2" rows="2" aria-label="Your request"
                                  placeholder="Ask in Indonesian or English…" aria-autocomplete="list" aria-controls="o_teliti_offers"
                                  t-att-aria-activedescendant="mentions.offers[mentions.index] and 'o_teliti_offer_' + mentions.index"
                                  t-on-input="onInput" t-on-keydown="onKeydown" t-on-click="() => mentions.close()" t-on-blur="() => mentions.close()"/>
                    </div>
                    <button type="button" class="btn btn-primary" title="Send" aria-label="Send"
                            t-att-disabled="!conversation.canSend" t-on-click="send">
                        <i class="fa fa-paper-plane" aria-hidden="true"/>
                    </button>
                </div>
                <div class="small text-muted mt-1 d-none d-md-block">Shift+Enter starts a new line. @ refers to a message.</div>
            </div>
        </div>
    </t>
</templates>
