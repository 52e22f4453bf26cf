<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Composer">
        <div class="o_teliti_composer border-top">
            <div class="o_teliti_column px-3 pt-3 pb-2">
                <div t-if="conversation.error" class="o_teliti_text alert alert-danger px-3 py-2 mb-2" role="alert" t-esc="conversation.error"/>
                <div t-elif="conversation.offline" class="alert alert-warning px-3 py-2 mb-2" role="status">Odoo cannot be reached. Trying again…</div>
                <div class="d-flex align-items-end gap-2">
                    <div class="flex-grow-1">
                        <textarea t-ref="input" class="form-control border rounded px-2" rows="2" aria-label="Your request"
                                  placeholder="Ask in Indonesian or English…" t-on-input="(event) => conversation.type(event.target.value)" t-on-keydown="onKeydown"/>
                    </div>
                    <button type="button" class="btn btn-primary" title="Send" aria-label="Send"
                            t-att-disabled="!conversation.canSend" t-on-click="send">
                        <i class="fa fa-paper-plane" aria-hidden="true"/>
                    </button>
                </div>
                <div class="small text-muted mt-1 d-none d-md-block">Enter sends. Shift+Enter starts a new line.</div>
            </div>
        </div>
    </t>
</templates>
