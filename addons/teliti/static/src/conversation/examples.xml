<?xml version="1.0" encoding="UTF-8"?>
<templates>
    <t t-name="teliti.Examples">
        <div class="o_teliti_examples o_teliti_column my-auto p-3 text-center">
            <img src="/teliti/static/description/icon.svg" width="56" height="56" alt=""/>
            <h3 class="mt-3 mb-1">What shall we work on?</h3>
            <p class="text-muted">Teliti drafts and checks invoices, bills and entries, and answers from your books and documents.</p>
            <div class="d-inline-flex flex-column gap-2">
                <button t-foreach="examples" t-as="example" t-key="example_index" type="button"
                        class="btn btn-secondary fw-normal text-start text-wrap" t-esc="example" t-on-click="() => this.choose(example)"/>
            </div>
            <p t-if="followUps" class="mt-3 mb-0 text-muted" t-esc="followUps"/>
        </div>
    </t>
</templates>
