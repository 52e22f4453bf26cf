<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Decision">
        <div class="d-flex gap-1">
            <button type="button" class="btn btn-primary text-nowrap" t-att-disabled="disabled" t-on-click="() => this.decide('action_approve')">Approve and Post</button>
            <button type="button" class="btn btn-secondary" t-att-disabled="disabled" t-on-click="reject">Reject</button>
        </div>
    </t>
</templates>
