<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.RejectDialog">
        <Dialog size="'md'" title.translate="Reject the Posting">
            <p class="text-muted">The document stays a draft, and the requester sees your reason.</p>
            <label for="o_teliti_reason" class="o_form_label fw-bold">Reason</label>
            <textarea id="o_teliti_reason" t-ref="autofocus" t-model="state.reason" class="form-control border rounded px-2" rows="3" maxlength="1000"/>
            <t t-set-slot="footer">
                <button type="button" class="btn btn-primary" data-hotkey="q" t-att-disabled="!state.reason.trim()" t-on-click="confirm">Reject</button>
                <button type="button" class="btn btn-secondary" data-hotkey="x" t-on-click="() => props.close()">Discard</button>
            </t>
        </Dialog>
    </t>
</templates>
